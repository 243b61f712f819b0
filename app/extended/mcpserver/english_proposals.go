package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/server"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/i18n"
	"inventory-mcp/app/extended/proposals"
)

type requestIDArgument struct {
	RequestID string `json:"request_id,omitzero" description:"Your own id. Reuse it to retry; change it to repeat."`
}

// proposalResult is the result of every tool that submits a proposal.
type proposalResult struct {
	proposals.SubmitResult
	Approval i18n.Message `json:"approval,omitzero" description:"Where the owner approves a pending proposal."`
}

func (t *toolset) newProposalResult(submitted proposals.SubmitResult, err error) (proposalResult, error) {
	result := proposalResult{SubmitResult: submitted}
	switch {
	case submitted.Status != domain.ProposalPending:
	case t.options.IsDemo:
		result.Approval = i18n.NewMessage("tool.approval_in_demo")
	default:
		result.Approval = i18n.NewMessage("tool.approval", submitted.ProposalID)
	}
	return result, err
}

func (t *toolset) newListProposalsTool() server.ServerTool {
	type arguments struct {
		Status domain.ProposalStatus `json:"status,omitzero" enum:"pending,approved,rejected,withdrawn"`
		cursorArgument
	}
	return t.newTool(toolSpec{
		name: "list_proposals", title: "List proposals",
		description: "Use this tool for what awaits the owner's approval, or was decided. Newest first.",
	}, func(ctx context.Context, in arguments) (proposals.Page, error) {
		return t.proposals.ListProposals(ctx, in.Status, in.Cursor)
	})
}

func (t *toolset) newProposeMovementTool() server.ServerTool {
	type arguments struct {
		productArgument
		Kind      string         `json:"kind" enum:"receipt,use,waste,return,count"`
		Quantity  domain.Decimal `json:"quantity" description:"In the product's unit, not packs."`
		Date      string         `json:"date,omitzero" description:"YYYY-MM-DD, optionally HH:MM. Default now."`
		Shortfall domain.Decimal `json:"shortfall,omitzero" description:"Of a use: unmet demand. Quantity may be 0."`
		Reason    string         `json:"reason,omitzero" enum:"moisture,damaged,expired,pests,other" description:"Of waste."`
		Replaces  int64          `json:"replaces,omitzero" description:"To correct a recorded movement: its id."`
		Note      string         `json:"note,omitzero" maxlen:"500" description:"For the owner."`
		requestIDArgument
	}
	return t.newTool(toolSpec{
		name: "propose_movement", title: "Propose a movement", writesProposals: true,
		description: "Use this tool when told of one delivery, use, shortage, waste, customer return or count. Nothing changes until the owner approves.",
	}, func(ctx context.Context, in arguments) (proposalResult, error) {
		return t.newProposalResult(t.proposals.ProposeLine(ctx, getClient(ctx).Name, proposals.LineRequest{
			Name: in.Name, Kind: in.Kind, Quantity: &in.Quantity, Date: in.Date, Shortfall: in.Shortfall, Reason: in.Reason, Replaces: in.Replaces,
		}, in.Note, in.RequestID))
	})
}

func (t *toolset) newProposeOrderTool() server.ServerTool {
	type arguments struct {
		productArgument
		Packs int    `json:"packs" description:"Whole packs, at least 1."`
		Due   string `json:"due,omitzero" description:"YYYY-MM-DD or a weekday."`
		requestIDArgument
	}
	return t.newTool(toolSpec{
		name: "propose_order", title: "Propose an order", writesProposals: true,
		description: "Use this tool when asked to order one product. The owner approves and sends it.",
	}, func(ctx context.Context, in arguments) (proposalResult, error) {
		line := proposals.LineRequest{Name: in.Name, Kind: domain.LineOrder, Packs: &in.Packs, Date: in.Due}
		return t.newProposalResult(t.proposals.ProposeLine(ctx, getClient(ctx).Name, line, "", in.RequestID))
	})
}

// batchLine is proposals.LineRequest with the tags of its schema.
type batchLine struct {
	Name      string          `json:"name" description:"Product name or SKU."`
	Kind      string          `json:"kind" enum:"receipt,use,waste,return,count,order,demand"`
	Quantity  *domain.Decimal `json:"quantity,omitzero" description:"In the product's unit. Give this or packs."`
	Packs     *int            `json:"packs,omitzero" description:"Whole cases, sacks or boxes."`
	Date      string          `json:"date,omitzero" description:"YYYY-MM-DD. An order's is its due date."`
	UnitCost  *domain.Decimal `json:"unit_cost,omitzero" description:"Of a receipt, per unit."`
	PackCost  *domain.Decimal `json:"pack_cost,omitzero" description:"Of a receipt in packs, instead of unit_cost."`
	Expires   string          `json:"expires,omitzero" description:"YYYY-MM-DD. Of a receipt or count."`
	Reason    string          `json:"reason,omitzero" enum:"moisture,damaged,expired,pests,other"`
	Shortfall domain.Decimal  `json:"shortfall,omitzero" description:"Of a use: unmet demand."`
	OrderID   int64           `json:"order_id,omitzero" description:"The order that a receipt fills."`
	Replaces  int64           `json:"replaces,omitzero" description:"A movement's id, to correct it."`
}

func (t *toolset) newProposeBatchTool() server.ServerTool {
	type arguments struct {
		Lines []batchLine `json:"lines" description:"1 to 200."`
		requestIDArgument
	}
	return t.newTool(toolSpec{
		name: "propose_batch", title: "Propose a batch", writesProposals: true,
		description: "Use this tool for several lines with one approval: a delivery note, a stock count, orders. Also for a cost, an expiry date, or a future extra need such as a catering job (demand, with date).",
	}, func(ctx context.Context, in arguments) (proposalResult, error) {
		request := proposals.BatchRequest{RequestID: in.RequestID}
		for _, line := range in.Lines {
			request.Lines = append(request.Lines, proposals.LineRequest(line))
		}
		return t.newProposalResult(t.proposals.ProposeBatch(ctx, getClient(ctx).Name, request))
	})
}

func (t *toolset) newWithdrawProposalTool() server.ServerTool {
	type arguments struct {
		ProposalID int64 `json:"proposal_id"`
	}
	return t.newTool(toolSpec{
		name: "withdraw_proposal", title: "Withdraw a proposal", writesProposals: true,
		description: "Use this tool to take back your own pending proposal.",
	}, func(ctx context.Context, in arguments) (proposals.SubmitResult, error) {
		return t.proposals.WithdrawProposal(ctx, getClient(ctx).Name, in.ProposalID)
	})
}
