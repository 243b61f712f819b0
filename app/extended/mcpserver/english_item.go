package mcpserver

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/proposals"
)

const proposeItemToolName = "propose_item"

// itemFieldArguments has an argument for each of domain.ItemFields except the name. A nil field is unchanged.
type itemFieldArguments struct {
	SKU             *string         `json:"sku"`
	Unit            *string         `json:"unit"`
	Price           *domain.Decimal `json:"price" description:"Selling, per unit."`
	Cost            *domain.Decimal `json:"cost" description:"Buying, per unit."`
	Supplier        *string         `json:"supplier"`
	PackName        *string         `json:"pack_name"`
	PackSize        *domain.Decimal `json:"pack_size" description:"Units in a pack."`
	LeadTimeDays    *int            `json:"lead_time_days"`
	ServiceLevel    *domain.Decimal `json:"service_level"`
	UsualOrderPacks *int            `json:"usual_order_packs"`
	Minimum         *domain.Decimal `json:"minimum" description:"Stock to always keep."`
	ShelfLifeDays   *int            `json:"shelf_life_days"`
	Archived        *bool           `json:"archived"`
}

// formatFields returns the text of each field that is set.
func (a itemFieldArguments) formatFields() map[domain.Field]string {
	fields := map[domain.Field]string{}
	for field, value := range reflect.ValueOf(a).Fields() {
		if !value.IsNil() {
			fields[domain.Field(field.Tag.Get("json"))] = fmt.Sprint(value.Elem().Interface())
		}
	}
	return fields
}

func (t *toolset) newProposeItemTool() server.ServerTool {
	type arguments struct {
		productArgument
		NewName  string          `json:"new_name,omitzero"`
		Quantity *domain.Decimal `json:"quantity,omitzero" description:"In stock now."`
		itemFieldArguments
		requestIDArgument
	}
	return t.newTool(toolSpec{
		name: proposeItemToolName, title: "Propose an item", writesProposals: true,
		description: "Use this tool to propose adding, changing or dropping (archived) a product. Give only what changes.",
	}, func(ctx context.Context, in arguments) (proposalResult, error) {
		request := proposals.ItemRequest{Name: in.Name, Fields: in.formatFields(), Quantity: in.Quantity, RequestID: in.RequestID}
		if strings.TrimSpace(in.NewName) != "" {
			request.Fields[domain.FieldName] = in.NewName
		}
		return t.newProposalResult(t.proposals.ProposeItem(ctx, getClient(ctx).Name, request))
	})
}
