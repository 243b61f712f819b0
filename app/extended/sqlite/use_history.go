package sqlite

import (
	"database/sql"

	"inventory-mcp/app/extended/domain"
)

func (t *tx) AppendRecentDailyBalances(days []domain.DailyBalance, itemID int64, through domain.Date, dayCount int) ([]domain.DailyBalance, error) {
	// The block of through may hold only later days, so the search for the last entry starts before it.
	const query = `SELECT packed FROM days WHERE item_id = ?1 AND block <= ?2
		AND block >= coalesce((SELECT max(block) FROM days WHERE item_id = ?1 AND block < ?2), ?2) - ?3 ORDER BY block`
	var packed sql.RawBytes
	err := t.scanRows(query, params{itemID, getBlock(through), dayCount/blockDays + 1}, func(rows *sql.Rows) (err error) {
		if err = rows.Scan(&packed); err == nil {
			days, err = unpackDays(days, packed, 0, through)
		}
		return err
	})
	return days, err
}
