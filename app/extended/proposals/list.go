package proposals

import (
	"cmp"
	"context"
	"math"
	"strconv"

	"inventory-mcp/app/extended/domain"
	"inventory-mcp/app/extended/stock"
)

// KindBatch is the kind in the summary of a proposal with several lines.
const KindBatch = "batch"

// maxSummaryLines bounds the lines in a Summary, so that it always fits in a page.
const maxSummaryLines = 5

// LineSummary describes one line of a proposal.
type LineSummary struct {
	// Kind is one of domain.LineKinds, domain.LineItem or KindBatch.
	Kind string `json:"kind"`
	Name string `json:"name,omitempty"`
	SKU  string `json:"sku,omitempty"`
	// Quantity is nil for a batch, and for an item change without a count.
	Quantity *domain.Decimal `json:"quantity,omitzero"`
	Unit     string          `json:"unit,omitempty"`
	Packs    int             `json:"packs,omitzero"`
	Reason   string          `json:"reason,omitempty"`
	// Date is set if the line named a date.
	Date      domain.Date     `json:"date,omitzero"`
	Shortfall domain.Decimal  `json:"shortfall,omitzero"`
	UnitCost  *domain.Decimal `json:"unit_cost,omitzero"`
	Expires   domain.Date     `json:"expires,omitzero"`
	OrderID   int64           `json:"order_id,omitzero"`
	Replaces  int64           `json:"replaces,omitzero"`
	// Fields are the values of an item change.
	Fields  []domain.FieldValue `json:"fields,omitempty"`
	LeftOut bool                `json:"left_out,omitzero"`
}

// Summary describes a proposal without its note. The only line of a proposal is inlined.
type Summary struct {
	ProposalID int64                 `json:"proposal_id"`
	Status     domain.ProposalStatus `json:"status"`
	LineSummary
	ProposedAt domain.LocalDateTime `json:"proposed_at"`
	DecidedAt  domain.LocalDateTime `json:"decided_at,omitzero"`
	// LineCount, LeftOutCount and Lines, which holds the first few, are set for a batch.
	LineCount    int           `json:"line_count,omitzero"`
	LeftOutCount int           `json:"left_out_count,omitzero"`
	Lines        []LineSummary `json:"lines,omitempty"`
}

// Page is a page of proposals, newest first.
type Page struct {
	Proposals  []Summary `json:"proposals"`
	NextCursor string    `json:"next_cursor,omitempty"`
}

// ListProposals returns a page of the proposals with status, or of all proposals if it is empty.
func (s *Service) ListProposals(ctx context.Context, status domain.ProposalStatus, cursor string) (Page, error) {
	beforeID, err := stock.ParseCursor(cursor)
	if err = cmp.Or(err, status.Validate()); err != nil {
		return Page{}, err
	}
	return stock.Query(ctx, s.stock, func(view *stock.View) (Page, error) {
		proposals, err := view.ListProposals(status, cmp.Or(int64(beforeID), math.MaxInt64), stock.MaxPageRows+1)
		if err != nil {
			return Page{}, err
		}
		rows, nextOffset, err := stock.Paginate(proposals, "", func(proposal domain.Proposal) (Summary, error) { return SummarizeProposal(view, proposal) })
		page := Page{Proposals: rows}
		if nextOffset != "" {
			page.NextCursor = strconv.FormatInt(rows[len(rows)-1].ProposalID, 10)
		}
		return page, err
	})
}

// SummarizeProposal returns the summary of proposal.
func SummarizeProposal(view *stock.View, proposal domain.Proposal) (Summary, error) {
	summary := Summary{ProposalID: proposal.ID, Status: proposal.Status, ProposedAt: proposal.At, DecidedAt: proposal.DecidedAt}
	lines, err := stock.MapAll(proposal.Lines[:min(len(proposal.Lines), maxSummaryLines)], func(line domain.ProposalLine) (LineSummary, error) {
		item, err := GetLineItem(view, line)
		return SummarizeLine(line, item), err
	})
	if len(lines) == 1 {
		summary.LineSummary = lines[0]
		return summary, err
	}
	summary.Kind, summary.LineCount, summary.Lines = KindBatch, len(proposal.Lines), lines
	for _, line := range proposal.Lines {
		if line.LeftOut {
			summary.LeftOutCount++
		}
	}
	return summary, err
}

// GetLineItem returns the item of line, or the zero item if approval will add it.
func GetLineItem(view *stock.View, line domain.ProposalLine) (domain.Item, error) {
	if line.ItemID == 0 {
		return domain.Item{}, nil
	}
	return view.RequireItem(line.ItemID)
}

// SummarizeLine returns the summary of a line of item.
func SummarizeLine(line domain.ProposalLine, item domain.Item) LineSummary {
	summary := LineSummary{
		Kind: line.Kind, Name: cmp.Or(item.Name, line.Change.Name), SKU: item.SKU, Quantity: &line.Quantity, Unit: item.Unit,
		Packs: line.Packs, Reason: line.Reason, Date: line.Date, Shortfall: line.Shortfall, UnitCost: line.UnitCost,
		Expires: line.Expires, OrderID: line.OrderID, Replaces: line.Replaces, LeftOut: line.LeftOut,
	}
	if line.Date == 0 && (line.DateArgument != "" || line.Replaces != 0) {
		summary.Date = line.At.Date()
	}
	if line.Kind == domain.LineItem {
		summary.Quantity, summary.Unit = line.Change.Quantity, cmp.Or(line.Change.Fields[domain.FieldUnit], item.Unit)
		for _, field := range domain.ItemFields {
			if text, found := line.Change.Fields[field.Name]; found {
				summary.Fields = append(summary.Fields, domain.FieldValue{Field: field.Name, Text: text})
			}
		}
	}
	return summary
}
