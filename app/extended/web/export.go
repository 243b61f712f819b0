package web

import (
	"io"
	"mime"
	"net/http"

	"inventory-mcp/app/extended/exporter"
	"inventory-mcp/app/extended/tabular"
)

func (s *server) registerExportRoutes() { s.handleRequest("GET /export", s.downloadExport) }

// downloadWriter sends the response headers with the first byte, so that an earlier error can be shown as a screen.
type downloadWriter struct {
	response            http.ResponseWriter
	fileName, mediaType string
	hasStarted          bool
}

func (d *downloadWriter) Write(data []byte) (int, error) {
	if !d.hasStarted {
		d.hasStarted = true
		d.response.Header().Set("Content-Type", d.mediaType)
		d.response.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.fileName}))
	}
	return d.response.Write(data)
}

// serveDownload sends the output of write as an attachment.
func (s *server) serveDownload(page *pageRequest, fileName, mediaType string, write func(io.Writer) error) {
	page.extendDeadlines()
	download := &downloadWriter{response: page.writer, fileName: fileName, mediaType: mediaType}
	if err := write(download); err != nil && download.hasStarted {
		// Aborting the connection tells the browser that the file is incomplete.
		describeError(page, err)
		panic(http.ErrAbortHandler)
	} else if err != nil {
		s.serveError(page, err)
	}
}

func (s *server) downloadExport(page *pageRequest) {
	table, tableErr := exporter.ParseTable(page.GetQuery("what"))
	format, formatErr := tabular.ParseFormat(page.GetQuery("format"))
	if tableErr != nil || formatErr != nil {
		s.serveError(page, errPageNotFound)
		return
	}
	s.serveDownload(page, string(table)+"-"+page.Today.String()+"."+string(format), format.GetMediaType(), func(w io.Writer) error {
		_, err := exporter.NewService(s.Services.Ledger).WriteTable(page.ctx, w, table, format)
		return err
	})
}
