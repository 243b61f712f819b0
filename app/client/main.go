// Command client connects to an MCP server and shows what its tools do.
// Start reading at tour.go: the rest is flags and connecting.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"inventory-mcp/app/hostio"
)

func main() {
	if err := runClient(); err != nil {
		fmt.Fprintln(os.Stderr, "client:", hostio.ReplaceControlChars(err.Error()))
		os.Exit(1)
	}
}

func runClient() error {
	options := connectionOptions{token: os.Getenv("INVENTORY_MCP_TOKEN")}
	flag.StringVar(&options.transport, "transport", "", "stdio, sse or http (default stdio, or what --url implies)")
	flag.StringVar(&options.url, "url", "", "the server's `URL` (default http://127.0.0.1:8000/sse, or /mcp for http)")
	flag.StringVar(&options.protocol, "protocol", "", "the MCP `REVISION`, such as 2025-11-25 (default: the newest that both sides speak)")
	flag.BoolVar(&options.trace, "trace", false, "show the JSON-RPC messages in both directions")
	tool := flag.String("call", "", "call one `TOOL` in place of the tour")
	resource := flag.String("resource", "", "read the resource at `URI`")
	prompt := flag.String("prompt", "", "get the prompt `NAME`")
	list := flag.Bool("list", false, "list the tools, resources and prompts")
	args := arguments{values: hostio.Arguments{}}
	flag.Func("args", "arguments for --call or --prompt, as a `JSON` object", args.addJSON)
	flag.Func("arg", "one argument as `NAME=VALUE`, which needs no quotes in any shell (repeats)", args.addPair)
	flag.Parse()
	options.command = flag.Args() // what follows "--" starts another stdio server
	if len(options.command) > 0 && os.Args[len(os.Args)-len(options.command)-1] != "--" {
		return fmt.Errorf("unexpected argument %q: put -- before a server's command", options.command[0])
	}
	switch {
	case len(slices.DeleteFunc([]bool{*list, *tool != "", *resource != "", *prompt != ""}, func(isSet bool) bool { return !isSet })) > 1:
		return errors.New("choose one of --list, --call, --resource and --prompt")
	case len(args.values)+len(args.pairs) > 0 && *tool+*prompt == "":
		return errors.New("arguments need --call or --prompt")
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	session, server, err := connectToServer(ctx, options)
	if err != nil {
		return err
	}
	defer session.Close()
	switch {
	case *tool != "":
		return printToolResult(ctx, session, *tool, args)
	case *resource != "":
		return readResource(ctx, session, *resource)
	case *prompt != "":
		return getPrompt(ctx, session, *prompt, args)
	}
	hostio.PrintLine("Connected to %s %s, speaking MCP %s.", server.ServerInfo.Name, server.ServerInfo.Version, server.ProtocolVersion)
	// The tour needs the classroom's products. The ledger's server has the same name, but it sends instructions.
	if *list || server.ServerInfo.Name != "inventory-mcp" || server.Instructions != "" {
		return printListing(ctx, session, server)
	}
	return runTour(ctx, session)
}
