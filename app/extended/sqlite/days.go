package sqlite

import (
	"database/sql"
	"slices"

	"inventory-mcp/app/extended/domain"
)

const blockDays = 32

func getBlock(date domain.Date) int64 { return int64(date / blockDays) }

func (t *tx) queryDays(query string, args params, from, through domain.Date) (days []domain.DailyBalance, err error) {
	var packed sql.RawBytes
	err = t.scanRows(query, args, func(rows *sql.Rows) (err error) {
		if err = rows.Scan(&packed); err == nil {
			days, err = unpackDays(days, packed, from, through)
		}
		return err
	})
	return days, err
}

func (t *tx) ListDailyBalances(itemID int64, from, through domain.Date) ([]domain.DailyBalance, error) {
	return t.queryDays("SELECT packed FROM days WHERE item_id = ? AND block BETWEEN ? AND ? ORDER BY block",
		params{itemID, getBlock(from), getBlock(through)}, from, through)
}

func (t *tx) GetLastDailyBalance(itemID int64, through domain.Date) (domain.DailyBalance, error) {
	var last dayNumbers
	// The date's own block may hold only later days.
	for block := getBlock(through); block >= getBlock(through)-1 && last[0] == 0; block-- {
		err := scanRecords(t, func(packed *sql.RawBytes) []any { return []any{packed} },
			"SELECT packed FROM days WHERE item_id = ? AND block <= ? ORDER BY block DESC LIMIT 1", params{itemID, block},
			func(packed sql.RawBytes) error {
				return scanPackedDays(packed, through, func(numbers *dayNumbers) { last = *numbers })
			})
		if err != nil {
			return domain.DailyBalance{}, err
		}
	}
	return last.decodeDay(), nil
}

func (t *tx) ReplaceDailyBalances(itemID int64, from domain.Date, days []domain.DailyBalance) error {
	stored, err := t.ListDailyBalances(itemID, from-from%blockDays, domain.LastDate)
	if err != nil {
		return err
	}
	if err := t.loadUseCounts(); err != nil {
		return err
	}
	keptCount := 0
	for keptCount < len(stored) && stored[keptCount].Date < from {
		keptCount++
	}
	t.itemsUsed.addDays(stored[keptCount:], -1)
	t.itemsUsed.addDays(days, +1)
	if len(stored) > 0 {
		if err := t.exec("DELETE FROM days WHERE item_id = ? AND block >= ?", itemID, getBlock(from)); err != nil {
			return err
		}
	}
	days = append(stored[:keptCount], days...)
	for len(days) > 0 {
		block := getBlock(days[0].Date)
		end := slices.IndexFunc(days, func(day domain.DailyBalance) bool { return getBlock(day.Date) != block })
		if end < 0 {
			end = len(days)
		}
		if err := t.exec("INSERT INTO days VALUES (?, ?, ?)", itemID, block, packDays(days[:end])); err != nil {
			return err
		}
		days = days[end:]
	}
	return t.incrementItemRevision(itemID)
}

func (t *tx) DeleteDailyBalances() error {
	t.itemsUsed = useCounts{}
	return t.exec("DELETE FROM days")
}

func (t *tx) ListUseDates() (dates []domain.Date, err error) {
	err = t.scanUseCounts(func(date domain.Date, _ int64) { dates = append(dates, date) })
	return dates, err
}

func (t *tx) GetUseCounts() (map[domain.Date]int64, error) {
	counts := useCounts{}
	return counts, t.scanUseCounts(func(date domain.Date, itemCount int64) { counts[date] = itemCount })
}

func (t *tx) scanUseCounts(visit func(date domain.Date, itemCount int64)) error {
	var packed []byte
	if t.itemsUsed != nil {
		packed = t.itemsUsed.packCounts()
	} else if err := t.queryRow("SELECT packed FROM use_dates", nil, &packed); err != nil {
		return err
	}
	return unpackUseCounts(packed, visit)
}

func (t *tx) loadUseCounts() (err error) {
	if t.itemsUsed == nil {
		t.itemsUsed, err = t.GetUseCounts()
	}
	return err
}

func (t *tx) saveUseCounts() error {
	if t.itemsUsed == nil {
		return nil
	}
	return t.exec("REPLACE INTO use_dates VALUES (1, ?)", t.itemsUsed.packCounts())
}
