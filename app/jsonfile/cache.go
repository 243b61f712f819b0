package jsonfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxFileBytes = 512 << 20
	// timestampResolution is that of FAT, the coarsest in use. Two saves within it can have the same timestamp.
	timestampResolution = 2 * time.Second
)

// Cache holds the parsed content of one file. It is safe for concurrent use.
type Cache[T any] struct {
	path  string
	parse func(content []byte) (T, error)
	now   func() time.Time

	reloadMutex sync.Mutex
	latest      atomic.Pointer[snapshot[T]]
}

// snapshot is the result of parsing one version of the file.
type snapshot[T any] struct {
	// info is nil if the file was so recent that a later save could have the same metadata.
	info    fs.FileInfo
	content []byte
	value   T
	err     error
}

// NewCache returns a cache of the file at path. It does not read the file.
func NewCache[T any](path string, parse func(content []byte) (T, error), now func() time.Time) *Cache[T] {
	return &Cache[T]{path: path, parse: parse, now: now}
}

// Load returns the parsed content of the file as it is now, and never an older
// version. An unchanged file costs one stat call and no lock. Errors do not contain the path.
func (c *Cache[T]) Load() (T, error) {
	current, err := c.getSnapshot()
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return *new(T), err
	}
	return current.value, current.err
}

func (c *Cache[T]) getSnapshot() (*snapshot[T], error) {
	info, err := os.Stat(c.path)
	switch latest := c.latest.Load(); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxFileBytes:
		return nil, errors.New("the file is over the limit of 512 MiB")
	case latest != nil && latest.info != nil && os.SameFile(info, latest.info) &&
		info.Size() == latest.info.Size() && info.ModTime().Equal(latest.info.ModTime()):
		return latest, nil
	}
	return c.reloadFile(info)
}

func (c *Cache[T]) reloadFile(info fs.FileInfo) (*snapshot[T], error) {
	if c.now().Sub(info.ModTime()).Abs() <= timestampResolution {
		info = nil
	}
	c.reloadMutex.Lock()
	defer c.reloadMutex.Unlock()
	content, err := os.ReadFile(c.path)
	if err != nil {
		return nil, err
	}
	current := &snapshot[T]{info: info, content: content}
	if previous := c.latest.Load(); previous != nil && bytes.Equal(content, previous.content) {
		current.value, current.err = previous.value, previous.err
	} else {
		current.value, current.err = c.parse(content)
	}
	c.latest.Store(current)
	return current, nil
}
