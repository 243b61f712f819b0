package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/sqlite"
)

// resolveLedgerPath returns the absolute path of the ledger, which may not exist.
func (p *program) resolveLedgerPath() (string, error) {
	return p.resolveLedgerPathOn(runtime.GOOS)
}

func (p *program) resolveLedgerPathOn(system string) (string, error) {
	path := cmp.Or(p.db, os.Getenv("INVENTORY_DB"))
	if path != "" {
		path, err := expandPath(path)
		if err != nil || system != "windows" || !strings.EqualFold(path, getFormerWindowsPath()) {
			return path, err
		}
		// A host's configuration may name the former default of a ledger that has since been moved.
		if _, err := os.Stat(path); err == nil { //nolint:gosec // The user names the ledger.
			return path, nil
		}
	}
	directory, err := getDefaultDirectory(system)
	if err != nil {
		return "", domain.NewInputError("storage.no_data_directory", err)
	}
	path = filepath.Join(directory, "ledger.db")
	if system != "windows" {
		return path, nil
	}
	isMoved, err := sqlite.Move(context.Background(), getFormerWindowsPath(), path)
	if isMoved {
		p.printNotice(i18n.NewMessage("storage.moved", getFormerWindowsPath(), path))
	}
	return path, err
}

// expandPath returns path as an absolute path. No shell expands the ~ in --db=~/shop.db or in a host's configuration.
func expandPath(path string) (string, error) {
	if relativePath, found := strings.CutPrefix(filepath.ToSlash(path), "~/"); found {
		home, err := os.UserHomeDir()
		return filepath.Join(home, relativePath), err
	}
	return filepath.Abs(path)
}

func getDefaultDirectory(system string) (string, error) {
	home, err := os.UserHomeDir()
	switch dataHome := os.Getenv("XDG_DATA_HOME"); {
	case system == "windows":
		// Not under AppData, where the child of an MSIX package, such as Claude Desktop, writes to a private copy.
		return filepath.Join(home, ".inventory-mcp"), err
	case system == "darwin":
		return filepath.Join(home, "Library", "Application Support", "inventory-mcp"), err
	case filepath.IsAbs(dataHome):
		return filepath.Join(dataHome, "inventory-mcp"), nil
	}
	return filepath.Join(home, ".local", "share", "inventory-mcp"), err
}

// getFormerWindowsPath returns the default path of a format 1 ledger on Windows, or "" if %LocalAppData% is not set.
func getFormerWindowsPath() string {
	if directory := os.Getenv("LocalAppData"); directory != "" {
		return filepath.Join(directory, "inventory-mcp", "ledger.db")
	}
	return ""
}

// printNotice prints a message about the ledger's file to standard error.
func (p *program) printNotice(message i18n.Message) { p.stderr.PrintLine("%s", message.String()) }

// withLedgerOrCreate calls work with the ledger. If there is none, one is created only if work returns nil.
// work is called again if another process creates the ledger meanwhile.
func (p *program) withLedgerOrCreate(ctx context.Context, work func(context.Context, *openLedger) error) error {
	path, err := p.resolveLedgerPath()
	if err != nil {
		return err
	}
	return sqlite.OpenOrCreate(ctx, path, func(store *sqlite.Store) error {
		opened := newOpenLedger(store, p.today)
		p.selectLanguage(ctx, opened)
		return work(ctx, opened)
	})
}
