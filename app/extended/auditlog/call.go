// Package auditlog records tool calls, without their free text, in a SQLite file beside the ledger.
package auditlog

import (
	"encoding/json/jsontext"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Outcome is how a call ended.
type Outcome string

// The outcomes of a call. All but OutcomeOK have a reason.
const (
	OutcomeOK Outcome = "ok"
	// OutcomeNoAnswer is a valid call without an answer, such as one for an unknown product.
	OutcomeNoAnswer Outcome = "no_answer"
	// OutcomeRefused is a call that was not allowed, or not valid.
	OutcomeRefused Outcome = "refused"
	// OutcomeFailed is an internal error.
	OutcomeFailed Outcome = "failed"
)

// Call is one tool call as the log stores it, without free text.
type Call struct {
	Time time.Time `json:"time"`
	// Tool is "hmac:…" if there is no such tool.
	Tool string `json:"tool"`
	// Client is the pseudonym of the client's name.
	Client string `json:"client"`
	// Arguments has sorted keys.
	Arguments jsontext.Value `json:"arguments"`
	Outcome   Outcome        `json:"outcome"`
	// Reason is a code, never a message, since messages repeat what the caller wrote.
	Reason     string  `json:"reason,omitzero"`
	DurationMS float64 `json:"duration_ms"`
}

// rowKey identifies the calls that share a row of the log: those of one client to
// one tool in one second. A row for each call would cost more than the call did.
type rowKey struct {
	second       int64
	client, tool string
}

// appendLine adds a call to its row: nanosecond, microseconds taken, outcome,
// reason and arguments, with tabs between. JSON holds no raw tab or line break.
func appendLine(row []byte, event Event, arguments []byte) []byte {
	row = append(strconv.AppendInt(row, int64(event.Time.Nanosecond()), 10), '\t')
	row = append(strconv.AppendInt(row, event.Duration.Microseconds(), 10), '\t')
	row = append(append(row, event.Outcome...), '\t')
	row = append(append(row, event.Reason...), '\t')
	return append(append(row, arguments...), '\n')
}

func (k rowKey) parseLine(line string) (Call, error) {
	if fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); len(fields) == 5 {
		nanosecond, timeErr := strconv.ParseInt(fields[0], 10, 64)
		microseconds, durationErr := strconv.ParseFloat(fields[1], 64)
		if timeErr == nil && durationErr == nil {
			return Call{
				Time: time.Unix(k.second, nanosecond).UTC(), Tool: k.tool, Client: k.client, DurationMS: microseconds / 1000,
				Outcome: Outcome(fields[2]), Reason: fields[3], Arguments: jsontext.Value(fields[4]),
			}, nil
		}
	}
	return Call{}, fmt.Errorf("damaged line %.60q", line)
}
