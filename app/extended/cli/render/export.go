package render

import (
	"strings"

	"inventory-mcp/app/extended/cli/terminal"
)

// PrintExport confirms a file of items or movements.
func PrintExport(out *terminal.Writer, count int, what, path string) {
	out.PrintLine("Wrote %s to %s", formatCount(count, strings.TrimSuffix(what, "s")), path)
}
