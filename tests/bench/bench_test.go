package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An incorrect reply must not count toward throughput.
func TestVerifyReplyAcceptsOnlyTheExpectedQuantity(t *testing.T) {
	const valid = `{"id":3,"result":{"content":[{"text":"{\"quantity\":0}"}],"structuredContent":{"quantity":0}}}`
	calls := newWorkload(legacyRevision, []expectedStock{{"Mouse", 25}, {"Webcam", 0}})
	require.Contains(t, string(calls.appendRequest(nil, 3)), "Webcam")
	id, err := calls.verifyReply([]byte(valid))
	require.NoError(t, err)
	assert.Equal(t, 3, id)

	for part, replacement := range map[string]string{
		`"id":3`:              `"id":4`,
		`"result"`:            `"error"`,
		`"content"`:           `"isError":true,"content"`,
		`\"quantity\":0`:      `\"quantity\":1`,
		`"structuredContent"`: `"other"`,
	} {
		_, err := calls.verifyReply([]byte(strings.Replace(valid, part, replacement, 1)))
		assert.Error(t, err, replacement)
	}
}

func TestGrowthIsFlaggedOnlyPastItsLimit(t *testing.T) {
	assert.Empty(t, newRowWithTimes(allItemsGrowth, 100, 1100).describeExcessGrowth())
	assert.Empty(t, newRowWithTimes(singleItemGrowth, 1, 5).describeExcessGrowth(), "a few milliseconds are noise")
	assert.Contains(t, newRowWithTimes(singleItemGrowth, 10, 100).describeExcessGrowth(), "10x")
	assert.Contains(t, newRowWithTimes(allItemsGrowth, 100, 4000).describeExcessGrowth(), "40x")
}

func newRowWithTimes(limit growthLimit, from, to time.Duration) *resultRow {
	return &resultRow{growthLimit: limit, measurementsBySize: map[string]measurement{
		"year": {times: []time.Duration{from * time.Millisecond}}, "tenfold": {times: []time.Duration{to * time.Millisecond}},
	}}
}
