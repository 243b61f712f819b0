package terminal

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// PrintTable prints rows in columns, by the width that a terminal gives each
// character. A header that starts with ">" aligns its column to the right.
// An empty column is omitted.
func (w *Writer) PrintTable(headers []string, rows [][]string) {
	titles := make([]string, len(headers))
	widths := measureColumns(len(headers), rows)
	for i, header := range headers {
		titles[i] = strings.TrimPrefix(header, ">")
		if widths[i] > 0 {
			widths[i] = max(widths[i], uniseg.StringWidth(titles[i]))
		}
	}
	if slices.ContainsFunc(titles, func(title string) bool { return title != "" }) {
		rows = slices.Concat([][]string{titles}, rows)
	}
	var text strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			if widths[i] == 0 {
				continue
			}
			cell = ReplaceControlChars(cell)
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			if strings.HasPrefix(headers[i], ">") {
				line.WriteString(padding + cell + "  ")
			} else {
				line.WriteString(cell + padding + "  ")
			}
		}
		text.WriteString(strings.TrimRight(line.String(), " "))
		text.WriteByte('\n')
	}
	w.writeString(text.String())
}

// PrintFields prints pairs of a label and a value, and omits those with an empty value.
func (w *Writer) PrintFields(pairs ...string) {
	var rows [][]string
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			rows = append(rows, pair)
		}
	}
	w.PrintTable([]string{"", ""}, rows)
}

func measureColumns(columns int, rows [][]string) []int {
	widths := make([]int, columns)
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(ReplaceControlChars(cell)))
		}
	}
	return widths
}
