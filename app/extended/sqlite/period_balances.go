package sqlite

import (
	"database/sql"

	"inventory-mcp/app/extended/domain"
)

// selectPeriodBlocks reads each item's blocks from the last one before the block ?1 through the block ?2, whatever lies before them.
const selectPeriodBlocks = `SELECT items.id, packed FROM items LEFT JOIN days ON item_id = items.id AND block BETWEEN
		coalesce((SELECT max(block) FROM days earlier WHERE earlier.item_id = items.id AND earlier.block < ?1), ?1) AND ?2
	WHERE NOT removed ORDER BY items.id, block`

func (t *tx) ScanPeriodBalances(since, until domain.Date, visit func(int64, domain.DailyBalance, []domain.DailyBalance) error) error {
	type blockRow struct {
		itemID int64
		packed sql.RawBytes
	}
	var itemID int64
	var opening dayNumbers
	var days []domain.DailyBalance
	visitItem := func() error {
		if itemID == 0 {
			return nil
		}
		return visit(itemID, opening.decodeDay(), days)
	}
	err := scanRecords(t, func(row *blockRow) []any { return []any{&row.itemID, &row.packed} },
		selectPeriodBlocks, params{getBlock(since), getBlock(until)}, func(row blockRow) error {
			if row.itemID != itemID {
				if err := visitItem(); err != nil {
					return err
				}
				itemID, opening, days = row.itemID, dayNumbers{}, days[:0]
			}
			return scanPackedDays(row.packed, until, func(numbers *dayNumbers) {
				if numbers[0] < int64(since) {
					opening = *numbers
				} else {
					days = append(days, numbers.decodeDay())
				}
			})
		})
	if err != nil {
		return err
	}
	return visitItem()
}
