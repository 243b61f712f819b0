// Command inventory-mcp keeps a shop's stock in a ledger. It serves the ledger
// to a model over MCP, and gives the owner the commands that change it.
package main

import (
	"os"
	_ "time/tzdata"

	"inventory-mcp/app/extended/cli"
)

// version is set by a release build, with -ldflags "-X main.version=1.2.3".
var version string

func main() { os.Exit(cli.Run(os.Args[1:], version)) }
