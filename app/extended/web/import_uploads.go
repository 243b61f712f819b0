package web

import (
	"cmp"
	"crypto/rand"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/importer"
	"inventory-mcp/app/extended/sheetparse"
)

// An upload is deleted after uploadLifetime, or when it is no longer among the newest maxUploads.
const (
	uploadLifetime = time.Hour
	maxUploads     = 4
)

// upload is a temporary file that awaits confirmation or, once imported, its result.
type upload struct {
	id, name, path string
	result         *importer.Result
}

// uploadStore keeps files in the temporary directory, readable only by this user.
type uploadStore struct {
	mutex sync.Mutex
	files []upload
}

// addUpload lists the file before it fills it, so that removeAll also removes one that is still arriving.
func (u *uploadStore) addUpload(name string, content io.Reader) (id string, err error) {
	file, err := os.CreateTemp("", "inventory-upload-")
	if err != nil {
		return "", err
	}
	id = rand.Text()
	u.mutex.Lock()
	u.files = append(u.files, upload{id: id, name: name, path: file.Name()})
	oldest, isFull := u.files[0], len(u.files) > maxUploads
	u.mutex.Unlock()
	if isFull {
		u.removeUpload(oldest.id)
	}
	time.AfterFunc(uploadLifetime, func() { u.removeUpload(id) })

	size, err := io.Copy(file, io.LimitReader(content, sheetparse.MaxSize+1))
	if size > sheetparse.MaxSize {
		err = newUploadTooLargeError(sheetparse.MaxSize)
	}
	if err = cmp.Or(err, file.Close()); err != nil {
		u.removeUpload(id)
	}
	return id, err
}

func (u *uploadStore) findUpload(id string) (upload, bool) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	for _, file := range u.files {
		if file.id == id {
			return file, true
		}
	}
	return upload{}, false
}

// saveResult deletes the file of the upload with id, and stores result.
func (u *uploadStore) saveResult(id string, result importer.Result) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	for i := range u.files {
		if u.files[i].id == id {
			u.files[i].result = &result
			_ = os.Remove(u.files[i].path) // remove tries again.
		}
	}
}

func (u *uploadStore) removeUpload(id string) {
	u.removeIf(func(file upload) bool { return file.id == id })
}

func (u *uploadStore) removeAll() { u.removeIf(func(upload) bool { return true }) }

func (u *uploadStore) removeIf(matches func(upload) bool) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.files = slices.DeleteFunc(u.files, func(file upload) bool {
		if matches(file) {
			_ = os.Remove(file.path) // It may be gone already.
		}
		return matches(file)
	})
}

func newUploadTooLargeError(maxFileBytes int64) error {
	return domain.NewError(codeTooLarge, "web_import.too_large", maxFileBytes>>20)
}

// uploadFile changes nothing in the ledger, and so needs no form key.
func (s *server) uploadFile(page *pageRequest) {
	page.extendDeadlines()
	id, err := s.storeUpload(page)
	if err != nil {
		page.writer.Header().Set("Connection", "close")
		page.query.Set(sourceParameter, "/import")
		s.serveRejectedForm(page, nil, err)
		return
	}
	page.redirectTo("/import/" + id)
}

func (s *server) storeUpload(page *pageRequest) (id string, err error) {
	part, err := openFilePart(page, sheetparse.MaxSize)
	if err != nil {
		return "", err
	}
	if id, err = s.uploads.addUpload(domain.CollapseWhitespace(part.FileName()), part); err != nil {
		return "", err
	}
	if file, _ := s.uploads.findUpload(id); s.Services.Ledger.IsLedgerFile(page.ctx, file.path) {
		s.uploads.removeUpload(id)
		return "", domain.NewInputError("web_import.ledger_file", file.name)
	}
	return id, nil
}

// openFilePart returns the first file of a multipart request, whose body may be a little longer than maxFileBytes.
func openFilePart(page *pageRequest, maxFileBytes int64) (*multipart.Part, error) {
	if page.request.ContentLength > maxFileBytes+maxFormBytes {
		return nil, newUploadTooLargeError(maxFileBytes)
	}
	page.request.Body = http.MaxBytesReader(page.writer, page.request.Body, maxFileBytes+maxFormBytes)
	parts, err := page.request.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = parts.NextPart(); err == nil && part.FileName() != "" {
			return part, nil
		}
	}
	return nil, domain.NewInputError("web_import.no_file")
}
