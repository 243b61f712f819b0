package main

import (
	"encoding/json"
	"fmt"
	"strconv"
)

// protocolRevision is a protocol revision.
type protocolRevision string

const (
	legacyRevision protocolRevision = "2025-11-25"
	modernRevision protocolRevision = "2026-07-28"

	clientInfo              = `{"name":"bench","version":"1"}`
	initializedNotification = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
)

func (b *benchmark) listRevisions() (selected []protocolRevision) {
	for _, revision := range []protocolRevision{legacyRevision, modernRevision} {
		if b.revisions.MatchString(string(revision)) {
			selected = append(selected, revision)
		}
	}
	return selected
}

// newRequest is a message that lacks only its id and its closing brace.
type request string

// newRequest takes the members of params. The modern revision has no handshake, and so repeats it in each request.
func (revision protocolRevision) newRequest(method, members string) request {
	if revision == modernRevision {
		if members != "" {
			members += ","
		}
		members += fmt.Sprintf(`"_meta":{"%[1]s/protocolVersion":%[2]q,"%[1]s/clientInfo":%[3]s,"%[1]s/clientCapabilities":{}}`,
			"io.modelcontextprotocol", revision, clientInfo)
	}
	return request(fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":{%s},"id":`, method, members))
}

var initializeRequest = legacyRevision.newRequest("initialize", fmt.Sprintf(`"protocolVersion":%q,"capabilities":{},"clientInfo":%s`, legacyRevision, clientInfo))

func formatToolCall(tool, arguments string) string {
	return fmt.Sprintf(`"name":%q,"arguments":%s`, tool, arguments)
}

func (r request) appendTo(buffer []byte, id int) []byte {
	return append(strconv.AppendInt(append(buffer, r...), int64(id), 10), '}')
}

// expectedStock is a product whose stock the driver knows without asking.
type expectedStock struct {
	Name     string
	Quantity float64
}

// workload asks get_stock about each product in turn, and checks every answer.
type workload struct {
	products []expectedStock
	requests []request
}

func newWorkload(revision protocolRevision, products []expectedStock) workload {
	calls := workload{products: products}
	for _, product := range products {
		calls.requests = append(calls.requests, revision.newRequest("tools/call", formatToolCall("get_stock", fmt.Sprintf(`{"name":%q}`, product.Name))))
	}
	return calls
}

func (calls workload) appendRequest(buffer []byte, id int) []byte {
	return calls.requests[id%len(calls.requests)].appendTo(buffer, id)
}

// verifyReply requires the right quantity, as structured content and as text. It returns the reply's id.
func (calls workload) verifyReply(reply []byte) (int, error) {
	type stock struct{ Quantity *float64 }
	var message struct {
		ID     int
		Result struct {
			IsError           bool
			Content           []struct{ Text string }
			StructuredContent stock
		}
	}
	var text stock
	result := &message.Result
	if json.Unmarshal(reply, &message) != nil || message.ID < 1 || result.IsError || len(result.Content) != 1 ||
		json.Unmarshal([]byte(result.Content[0].Text), &text) != nil {
		return 0, fmt.Errorf("not an answer: %s", reply)
	}
	expected := calls.products[message.ID%len(calls.products)]
	for _, actual := range []*float64{text.Quantity, result.StructuredContent.Quantity} {
		if actual == nil || *actual != expected.Quantity {
			return 0, fmt.Errorf("the stock of %s is %v, but the reply is %s", expected.Name, expected.Quantity, reply)
		}
	}
	return message.ID, nil
}
