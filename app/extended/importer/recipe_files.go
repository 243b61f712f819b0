package importer

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/sheetparse"
)

// The saved recipes and the key are in files beside the ledger, which only this package opens.
const (
	savedRecipesSuffix = ".recipes"
	recipeKeySuffix    = ".recipes-key"
	// MaxRecipesSize bounds a saved recipes file, in bytes.
	MaxRecipesSize = 16 << 20
)

// recipeKey hides the source rows of imports with recipes. Their quantities are encrypted too, because
// the recipes could be solved from the products' daily quantities and the items' daily totals.
type recipeKey struct {
	// id identifies the key without revealing it.
	id     string
	secret []byte
	cipher cipher.AEAD
	// unsavedPath is where a generated key belongs, and is empty for a key that was read.
	unsavedPath string
}

// loadRecipeKey reads the key at path, or generates one if there is none.
func loadRecipeKey(path string) (*recipeKey, error) {
	secret, err := os.ReadFile(path)
	key := &recipeKey{secret: secret}
	if errors.Is(err, fs.ErrNotExist) {
		key.secret, key.unsavedPath = []byte(rand.Text()), path
	} else if err != nil {
		return nil, err
	}
	key.id = hex.EncodeToString(key.computeMAC("id")[:8])
	block, err := aes.NewCipher(key.computeMAC("cipher"))
	if err == nil {
		key.cipher, err = cipher.NewGCMWithRandomNonce(block)
	}
	return key, err
}

func (k *recipeKey) computeMAC(text string) []byte {
	mac := hmac.New(sha256.New, k.secret)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

// hashProduct returns the nonzero keyed hash of a product's folded name or SKU.
func (k *recipeKey) hashProduct(productKey string) uint64 {
	return binary.BigEndian.Uint64(k.computeMAC("product "+productKey)) | 1
}

// writePrivateFile atomically replaces the file at path with one that only its owner can read.
func writePrivateFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// readRecipes parses the recipes file at path. If it fails, the sales file's encoding and decimal separator are tried.
func readRecipes(path string, options sheetparse.Options) ([]domain.RecipeRow, error) {
	file, err := os.Open(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, domain.NewInputError("import.recipes_unreadable", path, pathErr.Err)
	}
	defer file.Close()
	content, err := readLimited(file)
	if err != nil {
		return nil, err
	}
	return parseRecipes(content, options)
}

func readLimited(reader io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(reader, MaxRecipesSize+1))
	if len(content) > MaxRecipesSize {
		return nil, domain.NewError("too_large", "import.recipes_too_large", MaxRecipesSize>>20)
	}
	return content, err
}

func parseRecipes(content []byte, options sheetparse.Options) ([]domain.RecipeRow, error) {
	rows, err := sheetparse.ReadRecipes(bytes.NewReader(content), int64(len(content)), sheetparse.Options{})
	if err != nil && (options.Encoding != "" || options.Decimal != "") {
		rows, err = sheetparse.ReadRecipes(bytes.NewReader(content), int64(len(content)), options)
	}
	switch code := domain.GetCode(err); {
	case code != "":
		return nil, domain.NewError(code, "import.recipes_error", err)
	case err == nil && len(rows) == 0:
		return nil, domain.NewError("empty_file", "import.recipes_empty")
	}
	return rows, err
}

// SaveRecipes validates a recipes file and keeps it beside the ledger, in place of any earlier one.
func (s *Service) SaveRecipes(reader io.Reader) error {
	content, err := readLimited(reader)
	if err != nil {
		return err
	}
	if _, err := parseRecipes(content, sheetparse.Options{}); err != nil {
		return err
	}
	return writePrivateFile(s.ledgerPath+savedRecipesSuffix, content)
}

// FindSavedRecipes returns the path of the file that SaveRecipes wrote, or "" if there is none.
func (s *Service) FindSavedRecipes() string {
	if _, err := os.Stat(s.ledgerPath + savedRecipesSuffix); err != nil {
		return ""
	}
	return s.ledgerPath + savedRecipesSuffix
}

// DeleteSavedRecipes removes the file that SaveRecipes wrote, if there is one.
func (s *Service) DeleteSavedRecipes() error {
	if err := os.Remove(s.ledgerPath + savedRecipesSuffix); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
