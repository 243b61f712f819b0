package ledgertest

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// CheckProperty runs property on caseCount cases with fixed seeds. It suits properties that open a ledger for each case.
func CheckProperty(t *testing.T, caseCount int, property func(*rapid.T)) {
	t.Helper()
	const randomByteCount = 1 << 16
	for seed := range caseCount {
		t.Run("seed "+strconv.Itoa(seed), func(t *testing.T) {
			randomBytes := make([]byte, randomByteCount)
			_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(randomBytes) // It never fails.
			rapid.MakeFuzz(property)(t, randomBytes)
		})
	}
}
