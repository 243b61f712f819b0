package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"sync"
	"time"
)

//go:embed templates static
var embeddedFiles embed.FS

// asset is the concatenation of one or more static files.
type asset struct {
	content []byte
	// path includes a hash of content, so browsers may cache it indefinitely.
	path string
}

var getAssets = sync.OnceValue(func() map[string]asset {
	assets := map[string]asset{}
	for name, patterns := range map[string][]string{
		"icon.svg":   {"static/icon.svg"},
		"styles.css": {"static/shared/*.css", "static/screens/*.css"},
		"scripts.js": {"static/shared/*.js", "static/screens/*.js"},
	} {
		var content []byte
		for _, pattern := range patterns {
			paths, _ := fs.Glob(embeddedFiles, pattern) // The patterns are valid and the files are embedded.
			for _, path := range paths {
				fileContent, _ := embeddedFiles.ReadFile(path)
				content = append(content, fileContent...)
			}
		}
		assets[name] = asset{content, fmt.Sprintf("/static/%s?v=%.4x", name, sha256.Sum256(content))}
	}
	return assets
})

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	file, found := getAssets()[name]
	if !found {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(file.content))
}
