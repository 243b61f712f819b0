package terminal

import (
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Progress is a bar that appears only on a terminal, and only once a job has run for a while.
type Progress struct {
	mutex     sync.Mutex
	writer    *Writer
	label     string
	displayAt time.Time
	bar       *progressbar.ProgressBar
}

// StartProgress returns the progress bar of a job that starts now.
func (w *Writer) StartProgress(label string) *Progress {
	const displayDelay = 300 * time.Millisecond
	if !w.IsTerminal() {
		return &Progress{}
	}
	return &Progress{writer: w, label: label, displayAt: time.Now().Add(displayDelay)}
}

// Update sets the bar to done out of total. It is safe for concurrent use.
func (p *Progress) Update(done, total int64) {
	if p.writer == nil || done >= total || time.Now().Before(p.displayAt) {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	const steps = 100
	if p.bar == nil {
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.writer), progressbar.OptionSetDescription(p.label),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	_ = p.bar.Set64(done * steps / total)
}

// Clear erases the bar.
func (p *Progress) Clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
