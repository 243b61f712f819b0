package data

import (
	"os"
	"path/filepath"
	"runtime"
)

// FindInventoryFile returns the path of inventory.json in the checkout that this program
// was built from. It returns "" if the program runs where that checkout does not exist.
func FindInventoryFile() string {
	_, sourcePath, _, _ := runtime.Caller(0)
	if _, err := os.Stat(sourcePath); err != nil || !filepath.IsAbs(sourcePath) {
		return ""
	}
	return filepath.Join(filepath.Dir(sourcePath), "inventory.json")
}
