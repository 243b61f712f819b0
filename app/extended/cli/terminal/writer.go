// Package terminal prints text, tables and JSON. It replaces control characters,
// so a name or a note cannot move the cursor or send an escape sequence.
package terminal

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"inventory-mcp/app/extended/i18n"
)

// paragraphWidth is the column at which PrintParagraph wraps.
const paragraphWidth = 80

// Writer is one output stream. After a write error it writes nothing more.
type Writer struct {
	// Printer localizes every i18n.Message that is printed.
	Printer *i18n.Printer
	output  io.Writer
	err     error
}

// NewWriter returns a Writer that prints English to output.
func NewWriter(output io.Writer) *Writer { return &Writer{Printer: i18n.English, output: output} }

// Err returns the first write error.
func (w *Writer) Err() error { return w.err }

// IsTerminal reports whether the output is a terminal.
func (w *Writer) IsTerminal() bool {
	file, ok := w.output.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Write writes data unchanged.
func (w *Writer) Write(data []byte) (n int, _ error) {
	if w.err == nil {
		n, w.err = w.output.Write(data)
	}
	return n, w.err
}

func (w *Writer) writeString(text string) { _, _ = io.WriteString(w, text) }

// formatText is fmt.Sprintf with each message localized and control characters replaced.
func (w *Writer) formatText(format string, args ...any) string {
	for index, arg := range args {
		if message, ok := arg.(i18n.Message); ok {
			args[index] = message.Localize(w.Printer)
		}
	}
	return ReplaceControlChars(fmt.Sprintf(format, args...))
}

// PrintLine prints exactly one line.
func (w *Writer) PrintLine(format string, args ...any) {
	w.writeString(w.formatText(format, args...) + "\n")
}

// PrintBlankLine prints an empty line.
func (w *Writer) PrintBlankLine() { w.writeString("\n") }

// PrintLines prints text and preserves its line breaks.
func (w *Writer) PrintLines(text string) {
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		w.PrintLine("%s", line)
	}
}

// PrintParagraph prints wrapped text. The first line starts with prefix, and the others are indented by its width.
func (w *Writer) PrintParagraph(prefix, format string, args ...any) {
	indent := uniseg.StringWidth(prefix)
	line, lineWidth := prefix, indent
	for word := range strings.FieldsSeq(w.formatText(format, args...)) {
		wordWidth := uniseg.StringWidth(word)
		if lineWidth > indent && lineWidth+wordWidth > paragraphWidth {
			w.PrintLine("%s", strings.TrimRight(line, " "))
			line, lineWidth = strings.Repeat(" ", indent), indent
		}
		line, lineWidth = line+word+" ", lineWidth+wordWidth+1
	}
	w.PrintLine("%s", strings.TrimRight(line, " "))
}

// PrintJSON prints value as indented JSON.
func (w *Writer) PrintJSON(value any) error {
	encoded, err := json.Marshal(value, w.Printer.GetJSONOptions(), json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	// The encoder escapes only the control characters below U+0020.
	text := string(encoded) + "\n"
	for {
		index := strings.IndexFunc(text, func(r rune) bool { return r > ' ' && isControl(r) })
		if index < 0 {
			w.writeString(text)
			return w.err
		}
		control, size := utf8.DecodeRuneInString(text[index:])
		w.writeString(fmt.Sprintf(`%s\u%04x`, text[:index], control))
		text = text[index+size:]
	}
}

// ReplaceControlChars replaces line breaks and tabs with spaces, and other control characters with U+FFFD.
func ReplaceControlChars(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !isControl(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return unicode.ReplacementChar
	}, text)
}

// isControl includes the bidirectional overrides, which reverse the rest of a line.
func isControl(r rune) bool {
	return unicode.IsControl(r) || '\u2028' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}
