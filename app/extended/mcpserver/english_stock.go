package mcpserver

import (
	"cmp"
	"context"

	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/extended/stock"
)

// A host sends every description to the model with every request, so they are short.
// Ranges are stated in words, because some hosts reject a schema with bounds.
type (
	productArgument struct {
		Name string `json:"name" label:"tool.product_name" description:"Product name or SKU."`
	}
	cursorArgument struct {
		Cursor string `json:"cursor,omitzero" description:"A result's next_cursor."`
	}
)

func (t *toolset) newGetProductTool() server.ServerTool {
	return t.newTool(toolSpec{
		name: "get_product", title: "Get product",
		description: "Use this tool to retrieve the complete data of a product by name, including its price and stock quantity.",
	}, func(ctx context.Context, in productArgument) (stock.Product, error) {
		return t.stock.GetProduct(ctx, in.Name)
	})
}

func (t *toolset) newGetStockTool() server.ServerTool {
	return t.newTool(toolSpec{
		name: "get_stock", title: "Get stock",
		description: "Use this tool for how much of one product is left or on order, and when it runs out or expires.",
	}, func(ctx context.Context, in productArgument) (stock.Stock, error) {
		return t.stock.GetStock(ctx, in.Name)
	})
}

func (t *toolset) newSearchProductsTool() server.ServerTool {
	type arguments struct {
		Query string `json:"query,omitzero" description:"Part of a name or SKU. Omit for all."`
		cursorArgument
	}
	return t.newTool(toolSpec{
		name: "search_products", title: "Search products",
		description: "Use this tool to find exact names, with stock. It forgives typos.",
	}, func(ctx context.Context, in arguments) (stock.ProductPage, error) {
		return t.stock.SearchProducts(ctx, in.Query, in.Cursor)
	})
}

func (t *toolset) newListMovementsTool() server.ServerTool {
	type arguments struct {
		productArgument
		cursorArgument
	}
	return t.newTool(toolSpec{
		name: "list_movements", title: "List movements",
		description: "Use this tool for why or when one product's stock changed. It lists the movements with their ids, newest first.",
	}, func(ctx context.Context, in arguments) (stock.MovementPage, error) {
		return t.stock.ListMovements(ctx, in.Name, in.Cursor)
	})
}

func (t *toolset) newGetConsumptionTool() server.ServerTool {
	type arguments struct {
		productArgument
		Days *int `json:"days,omitzero" description:"Open days of history, 2 to 3650. Default 28."`
	}
	return t.newTool(toolSpec{
		name: "get_consumption", title: "Get consumption",
		description: "Use this tool for one product's daily use: mean and deviation.",
	}, func(ctx context.Context, in arguments) (stock.Consumption, error) {
		return t.stock.GetConsumption(ctx, in.Name, *cmp.Or(in.Days, new(stock.DefaultWindow)))
	})
}

func (t *toolset) newListOrdersTool() server.ServerTool {
	type arguments struct {
		Supplier string `json:"supplier,omitzero" description:"Name, or part of it."`
		Name     string `json:"name,omitzero" label:"tool.product_name" description:"Name or SKU."`
		DueBy    string `json:"due_by,omitzero" description:"YYYY-MM-DD or a weekday."`
		cursorArgument
	}
	return t.newTool(toolSpec{
		name: "list_orders", title: "List orders",
		description: "Use this tool for open orders: what arrives when, and what is late.",
	}, func(ctx context.Context, in arguments) (stock.OrderPage, error) {
		return t.stock.ListOrders(ctx, stock.OrderQuery{Supplier: in.Supplier, Name: in.Name, DueBy: in.DueBy, Cursor: in.Cursor})
	})
}
