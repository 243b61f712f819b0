package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/require"

	"inventory-mcp/tests/harness"
)

const referenceIntro = `# Tool reference

<!-- Generated from the servers' own definitions by "make snapshots". Do not edit. -->

What ~inventory-mcp serve~ offers to a model. The two tools of the JSON inventory are in [classroom](classroom.md).

| Flag | Default | Meaning |
|---|---|---|
| ~--toolset~ | ~en~ | ~en~ or ~es~ |
| ~--allow-proposals~ | off | Adds the proposing tools. A ~read~ token still does not get them |
| ~--transport~, ~--addr~ | ~stdio~, ~127.0.0.1:8000~ | ~sse~ and ~http~ both serve ~/sse~ and ~/mcp~, and need a [token](security.md#tokens) |
| ~--public-url~, ~--rate-limit~, ~--log-days~ | none, 100, 90 | See [security](security.md) |
| ~--demo~, ~--inventory FILE~ | | Serve the sample bakery, or a JSON inventory, in place of the ledger |

A result comes both as ~structuredContent~ and as JSON text. A value that is not known is left out, never given as zero.
A page holds at most 100 rows and 40 KB: pass its ~next_cursor~ as ~cursor~ to get the next. Bad arguments are a tool error
(~isError~) that names the argument. A valid question with no answer is an ordinary result, ~{"error":CODE,"message":…}~:

| Code | Meaning |
|---|---|
| ~product_not_found~ | No such name or SKU. ~suggestions~ has near names |
| ~ambiguous_product~ | Several products match. ~candidates~ lists them |
| ~supplier_not_found~ | No product or order has that supplier |
| ~stock_unknown~ | The product was never counted |
| ~not_enough_history~ | Too few days of use |
| ~lead_time_unknown~ | The product has no lead time |
| ~request_id_conflict~ | The ~request_id~ belongs to a proposal with other arguments |

Messages and reasons are in the language of ~inventory-mcp settings --language~, and always in Spanish in the toolset ~es~.
Codes and JSON keys are the same in every language.

## Protocol

| Subject | Behaviour |
|---|---|
| Revisions | 2024-11-05 to 2026-07-28 |
| Cancellation | A call cancelled over stdio or Streamable HTTP gets no response. Before 2026-07-28, an HTTP client must send the ~Mcp-Session-Id~ that ~initialize~ returned |
| JSON-RPC batches | Up to 100 messages, in 2025-03-26 and earlier. Later revisions have no batches, and get error -32600 |
| Lists of tools, resources and prompts | One page. A cursor gets error -32602, as does completion for an unknown prompt |
| End of standard input | Calls that were read are answered. One that still runs after 10 seconds is cancelled |

The examples are real answers from the sample bakery, with each list cut to its first row.
`

var toolsetIntros = map[string]string{
	"en": "Reading tools are annotated read-only, non-destructive, idempotent and closed-world. Proposing tools set all four hints to false.",
	"es": "The same ledger under the names that Spanish-language courses teach. The enum of `insumo` holds the ledger's SKUs as they are at each " +
		"`tools/list`, with the name of any product that has none. Past 1,000 products it is still enforced, but no longer listed.",
}

func TestToolReferenceSnapshot(t *testing.T) {
	page := &strings.Builder{}
	page.WriteString(strings.ReplaceAll(referenceIntro, "~", "`"))
	for _, toolset := range []string{"en", "es"} {
		session := newBakeryLedger(t).connectClient(stdioRoute, "--toolset", toolset, "--allow-proposals")
		fmt.Fprintf(page, "\n## Toolset `%s`\n\n%s\n", toolset, toolsetIntros[toolset])
		for _, isReadOnly := range []bool{true, false} {
			for _, tool := range session.GetTools() {
				if *tool.Annotations.ReadOnlyHint == isReadOnly {
					describeTool(t, page, tool, examples[toolset][tool.Name], session)
				}
			}
		}
		describeResourcesAndPrompts(t, page, session)
	}
	harness.SnapshotFile(t, filepath.Join(harness.GetRoot(), "docs", "tools.md"), page.String())
}

func describeTool(t *testing.T, page *strings.Builder, tool mcp.Tool, example string, session *harness.Session) {
	fmt.Fprintf(page, "\n### `%s`\n\n%s", tool.Name, tool.Description)
	if !*tool.Annotations.ReadOnlyHint {
		page.WriteString(" Only with `--allow-proposals`.")
	}
	page.WriteString("\n\n| Argument | Type | Required | Meaning |\n|---|---|---|---|\n")
	describeArguments(page, "", parseJSON[schema](t, encodeJSON(t, tool.InputSchema)))
	output := parseJSON[schema](t, encodeJSON(t, tool.OutputSchema))
	for _, errorKey := range []string{"error", "message", "suggestions", "candidates"} {
		delete(output.Properties, errorKey)
	}
	fmt.Fprintf(page, "\nResult: %s.\n", formatFieldList(output))
	fmt.Fprintf(page, "\n```json\n%s\n%s\n```\n", example, encodeJSON(t, truncateLists(parseJSON[any](t, session.Call(tool.Name, example)))))
}

func describeArguments(page *strings.Builder, prefix string, input schema) {
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(input.Properties)), func(name string) bool { return slices.Contains(input.Required, name) })
	for _, name := range slices.Concat(input.Required, optional) {
		argument, required := input.Properties[name], "yes"
		if slices.Contains(optional, name) {
			required = "no"
		}
		var values []string
		for _, value := range argument.Enum {
			values = append(values, "`"+strings.Trim(string(value), `"`)+"`")
		}
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", prefix+name, cmp.Or(strings.Join(values, ", "), argument.Type), required, argument.Description)
		if argument.Items != nil {
			describeArguments(page, name+"[].", *argument.Items)
		}
	}
}

// formatFieldList spells out a row's fields once, for lists that share them.
func formatFieldList(object schema) string {
	var fields []string
	seen := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		entry := "`" + name + "`"
		if items := object.Properties[name].Items; items != nil && items.Properties != nil {
			row := formatFieldList(*items)
			entry += " (" + cmp.Or(seen[row], "each with "+row) + ")"
			seen[row] = cmp.Or(seen[row], "like `"+name+"`")
		}
		fields = append(fields, entry)
	}
	return strings.Join(fields, ", ")
}

func truncateLists(value any) any {
	switch value := value.(type) {
	case []any:
		return value[:min(len(value), 1)]
	case map[string]any:
		for name, member := range value {
			value[name] = truncateLists(member)
		}
	}
	return value
}

func describeResourcesAndPrompts(t *testing.T, page *strings.Builder, session *harness.Session) {
	page.WriteString("\n### Resources and prompts\n\n| Kind | Name | What |\n|---|---|---|\n")
	resources, err := session.ListResources(t.Context(), mcp.ListResourcesRequest{})
	require.NoError(t, err)
	for _, resource := range resources.Resources {
		fmt.Fprintf(page, "| resource | `%s` | %s |\n", resource.URI, resource.Description)
	}
	prompts, err := session.ListPrompts(t.Context(), mcp.ListPromptsRequest{})
	require.NoError(t, err)
	for _, prompt := range prompts.Prompts {
		var arguments []string
		for _, argument := range prompt.Arguments {
			arguments = append(arguments, argument.Name)
		}
		fmt.Fprintf(page, "| prompt | `%s(%s)` | %s |\n", prompt.Name, strings.Join(arguments, ", "), prompt.Description)
	}
	page.WriteString("\nA prompt's argument completes from the catalogue. A long catalogue goes on at `?cursor=…`, which the page before names.\n")
}
