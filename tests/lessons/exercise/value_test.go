//go:build exercise

package exercise

import "testing"

func TestGetStockValue(t *testing.T) {
	checkTool(t, "get_stock_value", "value", []toolCase{
		{`{"name":"Keyboard"}`, `{"name":"Keyboard","value":1794}`, "The value is quantity times price. Check the json tags too."},
		{`{"name":" KEYBOARD "}`, `{"name":"Keyboard","value":1794}`, "Return the name as the inventory spells it."},
		{`{"name":"Webcam"}`, `{"name":"Webcam","value":0}`, "Zero is an answer, so do not leave it out."},
		{`{"name":"Mouse"}`, `{"name":"Mouse","value":2247.5}`, "Keep the cents."},
		{`{"name":"Monitor"}`, `{"error":"product_not_found","message":"Product not found: Monitor"}`, "Return the error from Find as it is."},
		{`{"name":" "}`, "", "A blank name must be a tool error. Find returns that error for you."},
	})
}
