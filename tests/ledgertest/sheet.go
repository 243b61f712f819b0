package ledgertest

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"inventory-mcp/app/extended/domain"
)

// NewMovementsSheet makes a sheet of lines such as "2026-03-02,flour,use,4.5". A fifth
// field is a shortfall, and a name may be written "SKU/name".
func NewMovementsSheet(lines ...string) domain.Sheet {
	var sheet domain.Sheet
	places := map[string]int32{}
	for i, line := range lines {
		fields := append(strings.Split(line, ","), "0")
		if _, seen := places[fields[1]]; !seen {
			places[fields[1]] = int32(len(sheet.Named))
			sheet.Named = append(sheet.Named, domain.ItemRow{Row: i + 2, Item: parseItem(fields[1])})
		}
		when := ParseTime(fields[0])
		sheet.Movements.Append(domain.MovementRow{
			Row: int32(i + 2), At: when.At, UTC: when.UTC, DateOnly: when.DateOnly, Named: places[fields[1]],
			Kind: must(domain.ParseKind(fields[2])), Quantity: ParseDecimal(fields[3]), Shortfall: ParseDecimal(fields[4]),
		})
	}
	return sheet
}

// NewItemsSheet makes a sheet of lines such as "H25/flour,140,18.5": a name, a quantity and a price, which may be blank.
func NewItemsSheet(lines ...string) domain.Sheet {
	var sheet domain.Sheet
	for i, line := range lines {
		fields := append(strings.Split(line, ","), "", "")
		row := domain.ItemRow{Row: i + 2, Item: parseItem(fields[0])}
		if fields[1] != "" {
			row.Quantity = new(ParseDecimal(fields[1]))
		}
		if fields[2] != "" {
			row.Price = new(ParseDecimal(fields[2]))
		}
		sheet.Items = append(sheet.Items, row)
	}
	return sheet
}

func parseItem(text string) domain.Item {
	if sku, name, both := strings.Cut(text, "/"); both {
		return domain.Item{SKU: sku, Name: name}
	}
	return domain.Item{Name: text}
}

// GenerateSheet makes a seeded history that ends on a day. Items are "Item 0" with the
// SKU "SKU0", and so on. Each is used so many times a day, and restocked weekly.
func GenerateSheet(items, days, usesADay int, last string) domain.Sheet {
	random := rand.New(rand.NewPCG(uint64(items), uint64(days)))
	var sheet domain.Sheet
	for i := range items {
		number := strconv.Itoa(i)
		sheet.Named = append(sheet.Named, domain.ItemRow{
			Name: "Item " + number, SKU: "SKU" + number, Unit: "kg", Supplier: "Supplier " + strconv.Itoa(i%20),
			PackSize: new(10 * domain.One), LeadTimeDays: new(1 + i%5),
		})
	}
	stock := make([]domain.Decimal, items)
	for day := range days {
		at := (ParseDate(last) - domain.Date(days-1-day)).StartOfDay()
		for i := range items {
			add := func(kind domain.Kind, quantity domain.Decimal, second int) {
				sheet.Movements.Append(domain.MovementRow{
					Row: int32(sheet.Movements.Len() + 2), At: at + domain.LocalDateTime(second), Named: int32(i), Kind: kind, Quantity: quantity,
				})
			}
			most := domain.Decimal(2+i%9) * domain.One
			if day == 0 || (day+i)%7 == 0 {
				full := 7 * most * domain.Decimal(usesADay)
				add(domain.KindReceipt, full-stock[i], 0)
				stock[i] = full
			}
			for use := range usesADay {
				quantity := domain.Decimal(random.Int64N(int64(most)/10_000)+1) * 10_000
				add(domain.KindUse, quantity, 8*3600+use%50_000)
				stock[i] -= quantity
			}
		}
	}
	return sheet
}
