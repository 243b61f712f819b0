// Command floor is no MCP server. It cuts the name and the id out of the driver's
// own requests, and so shows what the pipe, or net/http, costs any server.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"peers/peer"
)

func main() {
	inventory := peer.Load()
	answer := func(w io.Writer, request []byte) {
		_, id, found := bytes.Cut(request, []byte(`"id":`))
		if !found {
			return
		}
		_, name, _ := bytes.Cut(request, []byte(`"arguments":{"name":"`))
		name, _, _ = bytes.Cut(name, []byte(`"`))
		stock := inventory[string(bytes.ToLower(name))]
		fmt.Fprintf(w, `{"result":{"content":[{"type":"text","text":"{\"quantity\":%d}"}],"structuredContent":{"quantity":%[1]d}},"jsonrpc":"2.0","id":%s`,
			stock.Quantity, id)
	}
	if os.Args[1] == "http" {
		log.Fatal(peer.Listen(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			request, _ := io.ReadAll(r.Body)
			w.Header().Set("Content-Type", "application/json")
			answer(w, request)
		})))
	}
	in, out := bufio.NewReaderSize(os.Stdin, 64<<10), bufio.NewWriterSize(os.Stdout, 64<<10)
	for {
		request, err := in.ReadSlice('\n')
		if err != nil {
			return
		}
		if answer(out, request); in.Buffered() == 0 && out.Flush() != nil {
			return
		}
	}
}
