package web

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"slices"
	"strings"
	"time"

	"inventory-mcp/app/extended/auditlog"
	"inventory-mcp/app/extended/auth"
	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
)

// digestPrefix starts a value that the call log has replaced with its digest.
const digestPrefix = "hmac:"

func (s *server) registerActivityRoutes() { s.handleScreen("/activity", s.showActivity) }

type activityView struct {
	Calls           []callRow
	Clients         []option
	ToolFilterLabel any
	OlderURL        string
}

// callRow is a logged call. Its labels are strings or i18n.Message values.
type callRow struct {
	auditlog.Call
	At                                  domain.LocalDateTime
	ClientLabel, ToolLabel, ReasonLabel any
	ArgumentsText                       i18n.Message
}

func (s *server) showActivity(page *pageRequest) (view, error) {
	zone, err := page.settings.LoadTimeZone(time.Local)
	if err != nil {
		return view{}, err
	}
	clients, err := s.getClientsByPseudonym(page)
	if err != nil {
		return view{}, err
	}
	before, _ := time.Parse(time.RFC3339Nano, page.GetQuery("before")) // The zero time selects the newest calls.
	filter := auditlog.Filter{Client: page.GetQuery("client"), Tool: page.GetQuery("tool"), Before: before, Limit: defaultPageSize + 1}
	calls, err := auditlog.ListCalls(page.ctx, s.LedgerPath, filter)
	data := activityView{
		Clients:         slices.SortedFunc(maps.Values(clients), func(a, b option) int { return strings.Compare(a.Value, b.Value) }),
		ToolFilterLabel: page.getToolLabel(filter.Tool),
	}
	if len(calls) > defaultPageSize {
		calls = calls[:defaultPageSize]
		data.OlderURL = page.BuildURL("before", calls[defaultPageSize-1].Time.Format(time.RFC3339Nano))
	}
	for _, call := range calls {
		row := callRow{
			Call: call, At: domain.NewLocalDateTime(call.Time.In(zone)), ClientLabel: i18n.NewMessage("web_activity.unknown_client"),
			ToolLabel: page.getToolLabel(call.Tool), ReasonLabel: page.getCodeLabel("web_activity.reason_", call.Reason),
			ArgumentsText: s.describeArguments(page, call),
		}
		if client, found := clients[call.Client]; found {
			row.ClientLabel = client.Label
		}
		data.Calls = append(data.Calls, row)
	}
	return view{Template: "activity", Title: i18n.NewMessage("web.tab_activity"), Tab: "activity", Data: data}, err
}

// getClientsByPseudonym returns the name and the label of each client, by its pseudonym in the call log.
func (s *server) getClientsByPseudonym(page *pageRequest) (map[string]option, error) {
	tokens, err := s.Tokens.ListTokens(page.ctx)
	if err != nil {
		return nil, err
	}
	labels := map[string]any{auth.StdioClient: getClientLabel(auth.StdioClient), auth.EnvClient: getClientLabel(auth.EnvClient)}
	for _, token := range tokens {
		labels[token.Name] = token.Name
	}
	pseudonyms, err := auditlog.GetPseudonyms(s.LedgerPath, slices.Collect(maps.Keys(labels))...)
	clients := map[string]option{}
	for name, pseudonym := range pseudonyms {
		clients[pseudonym] = option{name, labels[name]}
	}
	return clients, err
}

// getClientLabel describes the two clients that have no stored token, and returns any other name unchanged.
func getClientLabel(name string) i18n.Message {
	if name == auth.StdioClient || name == auth.EnvClient {
		return i18n.NewMessage("web_activity.client_" + name)
	}
	return i18n.NewValueMessage(name)
}

func (p *pageRequest) getToolLabel(tool string) any {
	if strings.HasPrefix(tool, digestPrefix) {
		return i18n.NewMessage("web_activity.reason_unknown_tool")
	}
	return p.getCodeLabel("web_activity.tool_", tool)
}

// getCodeLabel returns the catalog's text for keyPrefix and code, or else code with spaces for underscores.
func (p *pageRequest) getCodeLabel(keyPrefix, code string) any {
	if key := keyPrefix + code; p.printer.HasMessage(key) {
		return i18n.NewMessage(key)
	}
	return strings.ReplaceAll(code, "_", " ")
}

// describeArguments lists a call's arguments, with the item's name first. It omits those that the log has replaced with digests.
func (s *server) describeArguments(page *pageRequest, call auditlog.Call) i18n.Message {
	var arguments map[string]jsontext.Value
	_ = json.Unmarshal(call.Arguments, &arguments) // Arguments that are not an object were logged as one digest.
	var parts []any
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		var text string
		if json.Unmarshal(arguments[name], &text) != nil {
			text = string(arguments[name])
		}
		switch kind, isItemName := arguments[name].Kind(), name == "name" || name == "insumo"; {
		case isItemName && strings.HasPrefix(text, digestPrefix):
			parts = slices.Insert(parts, 0, any(i18n.NewMessage("web_activity.unknown_item")))
		case isItemName:
			parts = slices.Insert(parts, 0, any(s.getItemName(page, text)))
		case strings.HasPrefix(name, digestPrefix) || strings.Contains(text, digestPrefix) || kind == 'n' || kind == '{' || kind == '[':
		default:
			label := page.getCodeLabel("web_activity.argument_", name)
			if page.printer.HasMessage("field." + name) {
				label = domain.Field(name)
			}
			parts = append(parts, i18n.NewMessage("format.field_cause", label, page.describeArgumentValue(name, text, kind)))
		}
	}
	return i18n.Join(parts, " · ")
}

func (p *pageRequest) describeArgumentValue(name, text string, kind jsontext.Kind) any {
	if date, err := domain.ParseDate(text); err == nil {
		return p.renderer.formatDate(date)
	}
	switch {
	case kind == '0':
		return p.printer.FormatNumber(text)
	case name == string(domain.FieldKind):
		return p.getCodeLabel("web.kind.", text)
	case name == string(domain.FieldReason):
		return p.getCodeLabel("web.waste_reason.", text)
	}
	return p.getCodeLabel("web_activity.value_", text)
}

// getItemName returns the name and SKU of the item that identifier, a name, SKU or ref, selects, or identifier if there is none.
func (s *server) getItemName(page *pageRequest, identifier string) string {
	product, err := s.Services.Stock.GetProduct(page.ctx, identifier)
	if err != nil {
		return identifier
	}
	return formatItemName(product.Name, product.SKU)
}
