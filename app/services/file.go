package services

import (
	"fmt"
	"path/filepath"
	"time"

	"inventory-mcp/app/jsonfile"
	"inventory-mcp/app/schemas"
)

// File is an inventory that is reloaded when its JSON file changes.
type File struct {
	name  string
	cache *jsonfile.Cache[Inventory]
}

// OpenFile loads the file at path, and fails if it is not a valid inventory.
func OpenFile(path string, now func() time.Time) (*File, error) {
	file := &File{name: filepath.Base(path), cache: jsonfile.NewCache(path, ParseInventory, now)}
	if _, err := file.cache.Load(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Find searches the file as it is now.
func (f *File) Find(name string) (schemas.Product, error) {
	inventory, err := f.loadInventory()
	if err != nil {
		return schemas.Product{}, err
	}
	return inventory.Find(name)
}

// List returns the products in the file as it is now.
func (f *File) List() ([]schemas.Product, error) {
	inventory, err := f.loadInventory()
	if err != nil {
		return nil, err
	}
	return inventory.List()
}

// loadInventory fails while the file is invalid, and never returns old data.
func (f *File) loadInventory() (Inventory, error) {
	inventory, err := f.cache.Load()
	if err != nil {
		return nil, schemas.ToolError(fmt.Sprintf("Cannot use %s: %v", f.name, err))
	}
	return inventory, nil
}
