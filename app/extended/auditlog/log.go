package auditlog

import (
	"database/sql"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

const (
	flushInterval = 500 * time.Millisecond
	// maxUnflushedCalls is the count at which RecordCall flushes synchronously, so that a burst drops no calls.
	maxUnflushedCalls = 20_000
	// maxBufferedCalls limits the calls kept in memory while the file cannot be written.
	maxBufferedCalls = 200_000
)

// Event is a tool call before redaction.
type Event struct {
	Time         time.Time
	Duration     time.Duration
	Client, Tool string
	// Arguments holds decoded JSON.
	Arguments any
	// ClassifyArgument is nil if the tool does not exist.
	ClassifyArgument ArgumentClassifier
	Outcome          Outcome
	// Reason must be a fixed code.
	Reason string
}

// Log records tool calls in a file beside the ledger. Several processes may share it.
type Log struct {
	path      string
	key       hmacKey
	retention time.Duration
	now       func() time.Time

	flushMutex sync.Mutex

	mutex         sync.Mutex
	rows          map[rowKey][]byte
	bufferedCount int
	droppedCount  int
	timer         *time.Timer // set while a flush is due
	isFailing     bool
	isClosed      bool
}

// OpenLog creates the ledger's log and key if they do not exist, and deletes calls older than retention.
func OpenLog(ledgerPath string, retention time.Duration, now func() time.Time) (*Log, error) {
	logPath, keyPath := getFilePaths(ledgerPath)
	l := &Log{path: logPath, retention: retention, now: now, rows: map[rowKey][]byte{}}
	err := runInTransaction(l.path, func(tx *sql.Tx) (err error) {
		if l.key, err = readOrCreateKey(keyPath); err != nil {
			return err
		}
		return l.deleteExpiredCalls(tx)
	})
	if err != nil {
		return nil, l.wrapWriteError(err)
	}
	return l, nil
}

// RecordCall redacts the event's free text and buffers it.
func (l *Log) RecordCall(event Event) {
	row := rowKey{second: event.Time.Unix(), client: event.Client, tool: event.Tool}
	if event.ClassifyArgument == nil {
		row.tool = l.key.redactText(event.Tool)
	}
	if isFull := l.bufferCall(row, event, l.key.redactArguments(event.Arguments, event.ClassifyArgument)); isFull {
		l.tryFlush()
	}
}

func (l *Log) bufferCall(row rowKey, event Event, arguments []byte) (isFull bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.bufferedCount >= maxBufferedCalls {
		l.droppedCount++
		return false
	}
	l.rows[row] = appendLine(l.rows[row], event, arguments)
	l.bufferedCount++
	l.scheduleFlush()
	return l.bufferedCount >= maxUnflushedCalls && !l.isFailing
}

// Close writes the buffered calls. Its error says how many calls the log lacks.
func (l *Log) Close() error {
	l.mutex.Lock()
	l.isClosed = true
	if l.timer != nil {
		l.timer.Stop()
	}
	l.mutex.Unlock()
	l.flushMutex.Lock()
	defer l.flushMutex.Unlock()
	err := l.flushCalls()

	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case err != nil:
		return fmt.Errorf("%d calls were not logged: %w", l.droppedCount+l.bufferedCount, l.wrapWriteError(err))
	case l.droppedCount > 0:
		return fmt.Errorf("%d calls were not logged while %s could not be written", l.droppedCount, l.path)
	}
	return nil
}

// scheduleFlush starts the flush timer. The caller must hold mutex.
func (l *Log) scheduleFlush() {
	if l.timer == nil && !l.isClosed {
		l.timer = time.AfterFunc(flushInterval, l.runScheduledFlush)
	}
}

func (l *Log) runScheduledFlush() {
	l.tryFlush()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.timer = nil; l.bufferedCount > 0 {
		l.scheduleFlush()
	}
}

// tryFlush flushes, and logs only the first of consecutive failures.
func (l *Log) tryFlush() {
	l.flushMutex.Lock()
	defer l.flushMutex.Unlock()
	err := l.flushCalls()

	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err != nil && !l.isFailing {
		slog.Error("calls wait in memory until their log can be written", "cause", l.wrapWriteError(err))
	} else if err == nil && l.isFailing {
		slog.Info("the call log is written again")
	}
	l.isFailing = err != nil
}

// flushCalls writes the buffered calls, and keeps them after a failure. The caller must hold flushMutex.
func (l *Log) flushCalls() error {
	l.mutex.Lock()
	rows, count := l.rows, l.bufferedCount
	l.rows = map[rowKey][]byte{}
	l.mutex.Unlock()
	if count == 0 {
		return nil
	}
	err := runInTransaction(l.path, func(tx *sql.Tx) error { return l.insertRows(tx, rows) })

	l.mutex.Lock()
	defer l.mutex.Unlock()
	if err == nil {
		l.bufferedCount -= count
		return nil
	}
	for row, lines := range l.rows {
		rows[row] = append(rows[row], lines...)
	}
	l.rows = rows
	return err
}

func (l *Log) insertRows(tx *sql.Tx, rows map[rowKey][]byte) error {
	statement, err := tx.Prepare(`INSERT INTO calls (second, client, tool, lines) VALUES (?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	defer statement.Close()
	for row, lines := range rows {
		if _, err := statement.Exec(row.second, l.key.getPseudonym(row.client), row.tool, string(lines)); err != nil {
			return err
		}
	}
	return l.deleteExpiredCalls(tx)
}

func (l *Log) deleteExpiredCalls(tx *sql.Tx) error {
	_, err := tx.Exec(`DELETE FROM calls WHERE second < ?`, l.now().Add(-l.retention).Unix())
	return err
}

func (l *Log) wrapWriteError(err error) error {
	return fmt.Errorf("cannot write the call log %s: %w. It holds no stock data, so if it is damaged you can delete it", l.path, err)
}
