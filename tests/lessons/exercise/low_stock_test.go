//go:build lowstock

package exercise

import "testing"

func TestListLowStock(t *testing.T) {
	const (
		webcam   = `{"name":"Webcam","quantity":0,"price":210}`
		street   = `{"name":"Straße","quantity":7,"price":32.5}`
		keyboard = `{"name":"Keyboard","quantity":12,"price":149.5}`
	)
	checkTool(t, "list_low_stock", "low", []toolCase{
		{`{"below":1}`, `{"products":[` + webcam + `]}`, `Take an argument "below", and return a struct with a list "products".`},
		{`{"below":7}`, `{"products":[` + webcam + `]}`, `A product with exactly "below" units is not below it.`},
		{`{"below":13}`, `{"products":[` + webcam + "," + street + "," + keyboard + `]}`, "Sort by quantity, lowest first."},
		{`{"below":0}`, `{"products":[]}`, "An empty list is an answer, so do not leave it out."},
		{`{"below":-1}`, "", `Return a schemas.ToolError if "below" is negative.`},
		{`{}`, "", `"below" is required, so its json tag must not have omitzero or omitempty.`},
	})
}
