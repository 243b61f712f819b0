package sqlite

import (
	"database/sql/driver"
	"encoding/json/v2"
	"fmt"

	"inventory-mcp/app/extended/domain"
)

const (
	selectProposals     = "SELECT id, client, request_id, note, at, status, decided_at FROM proposals "
	proposalLineColumns = `item_id, kind, quantity, packs, pack_size, pack_name, date_argument, at, date,
		shortfall, unit_cost, expires, reason, order_id, replaces, item_change, entry_id, left_out`
	// CROSS JOIN makes SQLite start from the pending proposals, so that decided ones cost nothing.
	fromPendingLines = "FROM proposals CROSS JOIN proposal_lines ON proposal_id = id WHERE status = 'pending' "
)

func getProposalTargets(p *domain.Proposal) []any {
	return []any{&p.ID, &p.Client, &p.RequestID, &p.Note, &p.At, &p.Status, &p.DecidedAt}
}

func getProposalLineTargets(l *domain.ProposalLine) []any {
	return []any{
		&l.ItemID, &l.Kind, &l.Quantity, &l.Packs, &l.PackSize, &l.PackName, &l.DateArgument, &l.At, &l.Date,
		&l.Shortfall, &l.UnitCost, &l.Expires, &l.Reason, &l.OrderID, &l.Replaces, (*itemChangeColumn)(&l.Change), &l.EntryID, &l.LeftOut,
	}
}

// itemChangeColumn converts between an item change and its JSON text.
type itemChangeColumn domain.ItemChange

func (c *itemChangeColumn) Scan(value any) error {
	*c = itemChangeColumn{}
	return json.Unmarshal(fmt.Append(nil, value), c)
}

func (c *itemChangeColumn) Value() (driver.Value, error) {
	encoded, err := json.Marshal(c, json.Deterministic(true))
	return string(encoded), err
}

// queryProposals returns the proposals that clauses select, with their lines.
func (t *tx) queryProposals(clauses string, args ...any) ([]domain.Proposal, error) {
	proposals, err := queryAll(t, getProposalTargets, selectProposals+clauses, args...)
	for i := 0; i < len(proposals) && err == nil; i++ {
		proposals[i].Lines, err = queryAll(t, getProposalLineTargets,
			"SELECT "+proposalLineColumns+" FROM proposal_lines WHERE proposal_id = ? ORDER BY line_index", proposals[i].ID)
	}
	return proposals, err
}

func (t *tx) GetProposal(id int64) (domain.Proposal, bool, error) {
	return takeFirst(t.queryProposals("WHERE id = ?", id))
}

func (t *tx) FindProposalByRequestID(client, requestID string) (domain.Proposal, bool, error) {
	return takeFirst(t.queryProposals("WHERE client = ? AND request_id = ? AND request_id <> ''", client, requestID))
}

func (t *tx) ListProposals(status domain.ProposalStatus, beforeID int64, limit int) ([]domain.Proposal, error) {
	if status == "" {
		return t.queryProposals("WHERE id < ? ORDER BY id DESC LIMIT ?", beforeID, limit)
	}
	return t.queryProposals("WHERE status = ? AND id < ? ORDER BY id DESC LIMIT ?", status, beforeID, limit)
}

func (t *tx) ListPendingProposalIDs() ([]int64, error) {
	return queryColumn[int64](t, "SELECT id FROM proposals WHERE status = 'pending' ORDER BY id DESC")
}

func (t *tx) ListRetryCandidates(firstLine domain.ProposalLine, date domain.Date) ([]domain.Proposal, error) {
	return t.queryProposals(`WHERE status = 'pending' AND at BETWEEN ? AND ? AND EXISTS (SELECT 1 FROM proposal_lines
		WHERE proposal_id = id AND line_index = 0 AND item_id = ? AND kind = ? AND packs = ? AND (packs > 0 OR quantity = ?)) ORDER BY id`,
		date.StartOfDay(), date.EndOfDay(), firstLine.ItemID, firstLine.Kind, firstLine.Packs, firstLine.Quantity)
}

func (t *tx) CountPendingProposals() (proposalCount, lineCount int, err error) {
	err = t.queryRow("SELECT count(DISTINCT id), count(*) "+fromPendingLines, nil, &proposalCount, &lineCount)
	return proposalCount, lineCount, err
}

func (t *tx) SumProposedOrders(itemID int64, by domain.LocalDateTime) (map[int64]domain.Decimal, error) {
	query := "SELECT item_id, quantity " + fromPendingLines + "AND ?1 = 0 AND kind = 'order' AND proposals.at <= ?2"
	if itemID != 0 {
		query = `SELECT item_id, quantity FROM proposal_lines CROSS JOIN proposals ON proposal_id = id
			WHERE item_id = ?1 AND kind = 'order' AND status = 'pending' AND proposals.at <= ?2`
	}
	quantities := map[int64]domain.Decimal{}
	return quantities, scanRecords(t, func(line *domain.ProposalLine) []any { return []any{&line.ItemID, &line.Quantity} },
		query, params{itemID, by}, func(line domain.ProposalLine) error {
			quantities[line.ItemID] = min(quantities[line.ItemID]+line.Quantity, domain.MaxDecimal)
			return nil
		})
}

func (t *tx) GetItemMovement(itemID, entryID int64) (domain.Movement, bool, error) {
	entry, found, err := t.GetEntry(entryID)
	return entry.Movement, found && entry.ItemID == itemID, err
}

func (t *tx) AddProposal(p domain.Proposal) (id int64, err error) {
	var lastEntryID int64
	for _, line := range p.Lines {
		lastEntryID = max(lastEntryID, line.EntryID)
	}
	err = t.queryRow("INSERT INTO proposals (client, request_id, note, at, entry_id) VALUES (?, ?, ?, ?, ?) RETURNING id",
		params{p.Client, p.RequestID, p.Note, p.At, lastEntryID}, &id)
	for index := 0; index < len(p.Lines) && err == nil; index++ {
		// The driver dereferences the pointers.
		err = t.exec("INSERT INTO proposal_lines (proposal_id, line_index, "+proposalLineColumns+
			") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", append(params{id, index}, getProposalLineTargets(&p.Lines[index])...)...)
	}
	if err != nil {
		return 0, err
	}
	return id, t.incrementProposalItemRevisions(id)
}

func (t *tx) WithdrawProposal(id int64, at domain.LocalDateTime) error {
	if err := t.exec("INSERT INTO withdrawals VALUES (?, ?)", id, at); err != nil {
		return err
	}
	return t.incrementProposalItemRevisions(id)
}

func (t *tx) SaveDecision(p domain.Proposal) error {
	err := t.exec("UPDATE proposals SET status = ?, decided_at = ? WHERE id = ?", p.Status, p.DecidedAt, p.ID)
	for index := 0; index < len(p.Lines) && err == nil; index++ {
		line := p.Lines[index]
		err = t.exec("UPDATE proposal_lines SET item_id = ?, order_id = ?, left_out = ? WHERE proposal_id = ? AND line_index = ?",
			line.ItemID, line.OrderID, line.LeftOut, p.ID, index)
	}
	if err != nil {
		return err
	}
	return t.incrementProposalItemRevisions(p.ID)
}

func (t *tx) incrementProposalItemRevisions(proposalID int64) error {
	return t.exec("UPDATE items SET revision = revision + 1 WHERE id IN (SELECT item_id FROM proposal_lines WHERE proposal_id = ?)", proposalID)
}
