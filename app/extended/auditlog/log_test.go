package auditlog

import (
	"encoding/json/jsontext"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const retention = 90 * 24 * time.Hour

var noon = time.Date(2026, 4, 3, 12, 0, 0, 0, time.UTC)

func getNoon() time.Time { return noon }

func classifySKUAndNote(argument string, _ any) (isDeclared, isLoggable bool) {
	return argument == "sku" || argument == "note", argument == "sku"
}

func newEvent(at time.Time, client, tool string) Event {
	return Event{
		Time: at, Duration: 1500 * time.Microsecond, Client: client, Tool: tool,
		Arguments: map[string]any{"sku": "H25"}, ClassifyArgument: classifySKUAndNote, Outcome: OutcomeOK,
	}
}

func newLedgerPath(t testing.TB) string { return filepath.Join(t.TempDir(), "my shop #1 100%.db") }

func openTestLog(t testing.TB, ledgerPath string) *Log {
	log, err := OpenLog(ledgerPath, retention, getNoon)
	require.NoError(t, err)
	return log
}

func listTestCalls(t testing.TB, ledgerPath string, filter Filter) []Call {
	calls, err := ListCalls(t.Context(), ledgerPath, filter)
	require.NoError(t, err)
	return calls
}

func TestFreeTextBecomesAKeyedHash(t *testing.T) {
	k := hmacKey("key")
	// The first digits of a published HMAC-SHA256 example.
	const plaintext, redacted = "The quick brown fox jumps over the lazy dog", `"hmac:f7bc83f43053"`
	//nolint:testifylint // the order of the keys matters
	assert.Equal(t, `{`+redacted+`:`+redacted+`,"note":`+redacted+`,"sku":"H25"}`,
		string(k.redactArguments(map[string]any{"sku": "H25", "note": plaintext, plaintext: plaintext}, classifySKUAndNote)))
	assert.Equal(t, redacted, string(k.redactArguments(plaintext, classifySKUAndNote)))
	assert.Equal(t, `{}`, string(k.redactArguments(nil, classifySKUAndNote)))
	assert.NotContains(t, string(k.redactArguments(map[string]any{"sku": "H25"}, nil)), "H25")

	manyArguments := map[string]any{"sku": "H25"}
	for i := range 1000 {
		manyArguments[fmt.Sprint("extra", i)] = []any{plaintext}
	}
	assert.Regexp(t, `^\{"\(others\)":"hmac:\w{12}","sku":"H25"\}$`, string(k.redactArguments(manyArguments, classifySKUAndNote)))
}

func TestFiltersAgreeWithAPlainScan(t *testing.T) {
	ledgerPath := newLedgerPath(t)
	log := openTestLog(t, ledgerPath)
	var events []Event // newest first
	for i := range 300 {
		e := newEvent(noon.Add(-time.Duration(i)*170*time.Millisecond), []string{"ana", "bo", "cy"}[i%3], []string{"get_stock", "drop"}[i%7%2])
		if e.Tool == "drop" {
			e.ClassifyArgument = nil
		}
		events = append(events, e)
		log.RecordCall(e)
	}
	require.NoError(t, log.Close())

	rapid.Check(t, func(rt *rapid.T) {
		timestamps := rapid.SampledFrom([]time.Time{{}, events[0].Time, events[10].Time, events[151].Time.Add(1), events[299].Time})
		filter := Filter{
			Client: rapid.SampledFrom([]string{"", "ana", "nobody"}).Draw(rt, "client"),
			Tool:   rapid.SampledFrom([]string{"", "get_stock", "drop"}).Draw(rt, "tool"),
			From:   timestamps.Draw(rt, "from"), Before: timestamps.Draw(rt, "before"), Limit: rapid.IntRange(1, 400).Draw(rt, "limit"),
		}
		var expected, actual []time.Time
		for _, e := range events {
			if (filter.Client == "" || filter.Client == e.Client) && (filter.Tool == "" || filter.Tool == e.Tool) &&
				!e.Time.Before(filter.From) && (filter.Before.IsZero() || e.Time.Before(filter.Before)) && len(expected) < filter.Limit {
				expected = append(expected, e.Time)
			}
		}
		for _, call := range listTestCalls(t, ledgerPath, filter) {
			actual = append(actual, call.Time)
		}
		assert.Equal(rt, expected, actual)
	})

	pseudonyms, err := GetPseudonyms(ledgerPath, "ana")
	require.NoError(t, err)
	assert.Equal(t, []Call{{
		Time: noon, Tool: "get_stock", Client: pseudonyms["ana"], Arguments: jsontext.Value(`{"sku":"H25"}`), Outcome: OutcomeOK, DurationMS: 1.5,
	}}, listTestCalls(t, ledgerPath, Filter{Client: pseudonyms["ana"], Limit: 1}))
}

func TestServersThatStartTogetherShareOneKeyAndLoseNothing(t *testing.T) {
	ledgerPath := newLedgerPath(t)
	var servers sync.WaitGroup
	for range 6 {
		servers.Go(func() {
			log, err := OpenLog(ledgerPath, retention, getNoon)
			if assert.NoError(t, err) {
				for range 50 {
					log.RecordCall(newEvent(noon, "ana", "get_stock"))
				}
				assert.NoError(t, log.Close())
			}
		})
	}
	servers.Wait()
	assert.Len(t, listTestCalls(t, ledgerPath, Filter{Client: "ana", Limit: 1000}), 300)

	files, err := os.ReadDir(filepath.Dir(ledgerPath))
	require.NoError(t, err)
	require.Len(t, files, 2)
	for _, file := range files {
		if info, err := file.Info(); assert.NoError(t, err) && runtime.GOOS != "windows" {
			assert.Equal(t, os.FileMode(0o600), info.Mode())
		}
	}
}

func TestRecordCallFlushesAFullBuffer(t *testing.T) {
	ledgerPath := newLedgerPath(t)
	log := openTestLog(t, ledgerPath)
	log.timer = time.NewTimer(time.Hour) // as if the timed flush had fallen behind
	for range maxUnflushedCalls {
		log.RecordCall(newEvent(noon, "ana", "get_stock"))
	}
	assert.Len(t, listTestCalls(t, ledgerPath, Filter{Limit: maxUnflushedCalls}), maxUnflushedCalls)
	require.NoError(t, log.Close())
}

func TestOldCallsArePruned(t *testing.T) {
	ledgerPath := newLedgerPath(t)
	log := openTestLog(t, ledgerPath)
	for _, days := range []int{0, 5, 91} {
		log.RecordCall(newEvent(noon.AddDate(0, 0, -days), "ana", "get_stock"))
	}
	require.NoError(t, log.Close())
	assert.Len(t, listTestCalls(t, ledgerPath, Filter{}), 2)

	_, err := OpenLog(ledgerPath, 24*time.Hour, getNoon)
	require.NoError(t, err)
	assert.Len(t, listTestCalls(t, ledgerPath, Filter{}), 1)
}

func TestReadingCreatesNothing(t *testing.T) {
	ledgerPath := newLedgerPath(t)
	assert.Equal(t, []Call{}, listTestCalls(t, ledgerPath, Filter{Client: "ana"}))
	files, err := os.ReadDir(filepath.Dir(ledgerPath))
	require.NoError(t, err)
	assert.Empty(t, files)
}

func TestCallsStayBufferedWhileTheLogIsDamaged(t *testing.T) {
	ledgerPath := newLedgerPath(t)
	log := openTestLog(t, ledgerPath)
	require.NoError(t, os.WriteFile(log.path, []byte(strings.Repeat("not a log", 100)), 0o600))
	_, err := OpenLog(ledgerPath, retention, getNoon)
	require.ErrorContains(t, err, "cannot write the call log")

	log.RecordCall(newEvent(noon, "ana", "get_stock"))
	log.tryFlush()
	log.RecordCall(newEvent(noon, "ana", "get_stock"))
	require.ErrorContains(t, log.Close(), "2 calls were not logged")

	require.NoError(t, os.Remove(log.path))
	require.NoError(t, log.Close())
	assert.Len(t, listTestCalls(t, ledgerPath, Filter{Client: "ana"}), 2)
}

func TestADamagedKeyIsNeverReplaced(t *testing.T) {
	ledgerPath := newLedgerPath(t)
	require.NoError(t, os.WriteFile(ledgerPath+".key", []byte("abc"), 0o600))
	_, err := OpenLog(ledgerPath, retention, getNoon)
	assert.ErrorContains(t, err, ".key is damaged")
}

func BenchmarkRecord(b *testing.B) {
	log := openTestLog(b, newLedgerPath(b))
	call := newEvent(noon, "ana", "get_stock")
	for b.Loop() {
		log.RecordCall(call)
	}
	require.NoError(b, log.Close())
}

// The log holds a million calls, each in a row of its own.
func BenchmarkCalls(b *testing.B) {
	ledgerPath := newLedgerPath(b)
	log := openTestLog(b, ledgerPath)
	for i := range 1_000_000 {
		log.RecordCall(newEvent(noon.Add(-time.Duration(i)*time.Second), fmt.Sprint("client", i%5), fmt.Sprint("tool", i%10)))
	}
	require.NoError(b, log.Close())
	for name, filter := range map[string]Filter{
		"newest": {}, "client": {Client: "client1"}, "unused tool": {Tool: "none"},
		"last week": {Before: noon.AddDate(0, 0, -7)}, "pair that never met": {Client: "client1", Tool: "tool2"},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				listTestCalls(b, ledgerPath, filter)
			}
		})
	}
}
