package render

import (
	"inventory-mcp/app/extended/cli/terminal"
	"inventory-mcp/app/extended/ledger"
)

// PrintCheck prints the result of a check.
func PrintCheck(out *terminal.Writer, result ledger.CheckResult) {
	if result.OK {
		out.PrintLine("The ledger is sound: the balances of %s agree with the journal.", formatCount(result.Items, "item"))
		return
	}
	out.PrintLine("These did not agree with the journal, and have been rebuilt from it:")
	for _, difference := range result.Rebuilt {
		out.PrintLine("  %s", difference)
	}
}
