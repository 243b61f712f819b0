package web

import "io"

func (s *server) registerBackupRoutes() { s.handleRequest("GET /backup", s.downloadBackup) }

func (s *server) downloadBackup(page *pageRequest) {
	s.serveDownload(page, "ledger-"+page.Today.String()+".db", "application/vnd.sqlite3", func(w io.Writer) error {
		return s.Services.Ledger.WriteBackup(page.ctx, w)
	})
}
