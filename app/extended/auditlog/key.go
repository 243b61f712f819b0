package auditlog

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

const (
	keyBytes        = 32
	pseudonymDigits = 12
	redactedPrefix  = "hmac:"
	fileMode        = 0o600
)

// hmacKey is the secret behind the pseudonyms. Without it, a guess cannot be tested against the log.
type hmacKey []byte

func (k hmacKey) getPseudonym(text string) string {
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil)[:pseudonymDigits/2])
}

func (k hmacKey) redactText(text string) string { return redactedPrefix + k.getPseudonym(text) }

func readKey(path string) (hmacKey, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	k, err := hex.DecodeString(strings.TrimSpace(string(text)))
	if err != nil || len(k) != keyBytes {
		return nil, fmt.Errorf("the key in %s is damaged: restore it, or delete it to start a new one", path)
	}
	return k, nil
}

// readOrCreateKey needs the log's write lock, so that servers that start together agree on one key.
func readOrCreateKey(path string) (hmacKey, error) {
	if k, err := readKey(path); !errors.Is(err, fs.ErrNotExist) {
		return k, err
	}
	k := make(hmacKey, keyBytes)
	rand.Read(k)
	temporaryFile, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, fileMode)
	if err != nil {
		return nil, err
	}
	_, err = fmt.Fprintf(temporaryFile, "%x\n", []byte(k))
	if err := errors.Join(err, temporaryFile.Sync(), temporaryFile.Close()); err != nil {
		return nil, err
	}
	return k, os.Rename(temporaryFile.Name(), path)
}
