package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"inventory-mcp/app/extended/domain"
)

// auxiliarySuffixPattern matches the suffixes of a ledger's auxiliary files: SQLite's journals, the call log and its key.
var auxiliarySuffixPattern = regexp.MustCompile(`(?i)(\.calls|\.key)?(-wal|-shm|-journal)?$`)

// rejectLedgerFile returns an error if path, or a link at path, names the ledger or one of its auxiliary files.
func (s *openLedger) rejectLedgerFile(path string) error {
	ledgerInfo, err := os.Stat(s.Store.Path())
	if err != nil {
		return err
	}
	target := resolveSymlinks(path)
	for _, candidate := range []string{target, auxiliarySuffixPattern.ReplaceAllString(target, "")} {
		if info, err := os.Stat(candidate); err == nil && os.SameFile(info, ledgerInfo) {
			return domain.NewInputError("export.output_is_ledger", path)
		}
	}
	return nil
}

func resolveSymlinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// writeFileAtomically creates a private file at path that appears complete or not at all.
// Unless replace is true, it fails if path exists before or after the call of write.
func writeFileAtomically(path string, replace bool, write func(io.Writer) error) error {
	switch info, err := os.Stat(path); {
	case err != nil: // Creating the temporary file reports any cause other than a missing file.
	case info.IsDir():
		return domain.NewInputError("export.output_is_directory", path)
	case !info.Mode().IsRegular(): // A pipe or a device is written to, never replaced.
		stream, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return wrapWriteError(path, err)
		}
		return errors.Join(write(stream), stream.Close())
	case !replace:
		return wrapWriteError(path, fs.ErrExist)
	}
	target := resolveSymlinks(path)
	temporary, err := os.CreateTemp(filepath.Dir(target), ".export-*.partial")
	if err != nil {
		return wrapWriteError(path, err)
	}
	defer os.Remove(temporary.Name())
	if err := errors.Join(write(temporary), temporary.Sync(), temporary.Close()); err != nil {
		return wrapWriteError(path, err)
	}
	if replace {
		return wrapWriteError(path, os.Rename(temporary.Name(), target))
	}
	return wrapWriteError(path, publishNewFile(temporary.Name(), target))
}

// publishNewFile gives the file at source the name target, and fails with fs.ErrExist if target exists.
func publishNewFile(source, target string) error {
	if err := os.Link(source, target); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// A file system without hard links, such as FAT, can still reserve the name.
	placeholder, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(placeholder.Close(), os.Rename(source, target))
}

// wrapWriteError returns an error that names path instead of the temporary file.
func wrapWriteError(path string, err error) error {
	if errors.Is(err, fs.ErrExist) {
		return domain.NewError("file_exists", "export.output_exists", path)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return domain.NewError("cannot_write", "export.cannot_write", path, pathError.Err)
	}
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return domain.NewError("cannot_write", "export.cannot_replace", path, linkError.Err)
	}
	return err
}
