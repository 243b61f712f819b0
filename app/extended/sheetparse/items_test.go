package sheetparse_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"inventory-mcp/app/extended/sheetparse"
)

func TestHeaders(t *testing.T) {
	const twoStores = "Artikelnummer;Bestand [Nord];Bestand [Süd]\nA-1;3;4\n"
	runCases(t, []parseCase{
		{name: "camelCase and similar headers", content: "productID,productName,quantityPerUnit,unitsOnOrder,unitsInStock\n1,Tea,10 bags,7,39\n", expectedRows: newStringList("1/Tea 39 unit=10 bags")},
		{name: "minimum is not stock", content: "NOMBRE,stock_minimo,Cantidad\nSal,3,9\n", expectedRows: newStringList("Sal 9 minimum=3")},
		{name: "a question is not stock", content: "Name,In stock?,Stock,Sale price,Regular price\nCap,1,,8,10\n", expectedRows: newStringList("Cap ? price=10")},
		{name: "yes and no are not stock", content: "Name,In stock,Qty\nCap,Y,4\nHat,N,0\n", expectedRows: newStringList("Cap 4", "Hat 0")},
		{name: "par is not stock", content: "Item,Par Qty,Price\nCap,6,2\n", expectedError: newStringList(`--map "quantity=Par Qty"`)},
		{name: "brackets with an exclusion keyword", content: "Name,Stock (max),Stock (kg)\nRye,90,4\n", expectedRows: newStringList("Rye 4 unit=kg")},
		{name: "on hand beats available", content: "Item,Available,On hand\nCap,3,5\n", expectedRows: newStringList("Cap 5"), expectedReport: `not "Available"`},
		{name: "Japanese", content: "商品コード,商品名,在庫数,単価\nP1,米,１２,￥500\n", expectedRows: newStringList("P1/米 12 price=500")},
		{name: "French", content: "Réf;Désignation;Qté en stock;Prix de vente\nF1;Farine;1 250,5;2,10 €\n", expectedRows: newStringList("F1/Farine 1250.5 price=2.1")},
		{name: "Item holds codes", content: "Item,Description,Qty\nA-100,Bolt,4\nA-101,Nut,5\n", expectedRows: newStringList("A-100/Bolt 4", "A-101/Nut 5")},
		{name: "Item numbers the rows", content: "Item,Description,Qty\n1,Bolt,4\n2,Nut,5\n", expectedRows: newStringList("Bolt 4", "Nut 5")},
		{name: "Units measures", content: "Name,Units,Count\nRye,kg,4\n", expectedRows: newStringList("Rye 4 unit=kg")},
		{name: "the only text is the name", content: "Fruta,Cantidad\nMango,28\n", expectedRows: newStringList("Mango 28"), expectedReport: "only column of text"},
		{name: "tie for an optional field", content: "Codigo,Clave,Producto,Existencia\n1,X,Sal,2\n", expectedRows: newStringList("1/Sal 2"), expectedReport: `--map "sku=Clave"`},
		{name: "two stock columns", content: twoStores, expectedError: newStringList(`--map "quantity=Bestand [Nord]" or --map "quantity=Bestand [Süd]"`, "no name column")},
		{name: "resolved by a flag", content: twoStores, flags: newStringList("map=quantity=bestand [sud]"), expectedRows: newStringList("A-1/A-1 4")},
		{name: "two name columns", content: "Name,Product,Qty\nAnn,Rye,1\n", expectedError: newStringList(`--map "name=Name" or --map "name=Product"`)},
		{name: "one header twice", content: "Name,Qty,Qty\nRye,1,2\n", expectedError: newStringList(`--map "quantity=#3"`)},
		{name: "a header cannot run in a shell", content: "Name,Stock [$(x)],Stock [b]\nRye,1,2\n", expectedError: newStringList(`--map 'quantity=Stock [$(x)]'`)},
		{name: "unknown stock header", content: "Name,Antal\nRye,7\n", expectedError: newStringList(`--map "quantity=Antal"`)},
		{name: "stock left out", content: "Name,Antal\nRye,7\n", flags: newStringList("map=quantity="), expectedRows: newStringList("Rye ?")},
		{name: "no such header", content: "Name,Qty\nRye,7\n", flags: newStringList("map=price=Pris"), expectedError: newStringList(`"Pris"`, `"Name" and "Qty"`)},
		{name: "no such field", content: "Name\nRye\n", flags: newStringList("map=colour=Name"), expectedError: newStringList(`no field "colour"`)},
		{name: "no header", content: "flour;13,75\nsalt;2\n", expectedError: newStringList("no header row", "name=#1")},
		{name: "columns by number", content: "flour;13,75\nsalt;2\n", flags: newStringList("map=name=#1", "map=quantity=#2"), expectedRows: newStringList("flour 13.75", "salt 2")},
	})
}

func TestShopSoftware(t *testing.T) {
	runCases(t, []parseCase{
		{
			name: "Shopify products",
			content: "Handle,Title,Vendor,Option1 Name,Option1 Value,Option2 Value,Variant SKU,Variant Inventory Qty,Variant Price,Image Src\n" +
				"tee,Tee,Acme,Size,S,Red,'007,2,9.5,a.jpg\ntee,,,,M,Red,T-M,-1,9.5,\ntee,,,,,,,,,b.jpg\n" +
				"mug,Mug,,Title,Default Title,,,3,4,\nmug-2,Mug,,Title,Default Title,,,1,5,\n",
			expectedRows: newStringList("007/Tee - S / Red 2 price=9.5 supplier=Acme", "T-M/Tee - M / Red -1 price=9.5 supplier=Acme", "Mug 3 price=4", "Mug - mug-2 1 price=5"),
		},
		{
			name: "Shopify inventory",
			content: "Handle,Title,Option1 Value,SKU,Location,Available (not editable),On hand (current),On hand (new)\n" +
				"tee,Tee,S,T,Shop,1,2,\ntee,Tee,S,T,Depot,5,7,\ntee,Tee,S,T,Van,not stocked,not stocked,\nmug,Mug,Default Title,M,Shop,not stocked,not stocked,\n",
			expectedRows: newStringList("T/Tee - S 9", "M/Mug ?"), expectedReport: "summed (rows 3 and 4)",
		},
		{
			name: "Square",
			content: "Token,Item Name,Variation Name,SKU,Price,Option Value 1,Default Unit Cost,Current Quantity Main St,New Quantity Main St,Stock Alert Count Main St\n" +
				"a,Candle,Small,C,variable,Small,3,10,,2\nb,Mug,Regular,M,14,,,9,,\n",
			expectedRows: newStringList("C/Candle - Small 10 cost=3 minimum=2", "M/Mug 9 price=14"),
		},
		{
			name:         "Loyverse",
			content:      "Handle,SKU,Name,Cost,Quantity of included item,Available for sale [Bar],Price [Bar],In stock [Bar]\ncola,10,Cola,1.50,,Y,2.00,1.000\ncola,,,,2,,,\n",
			expectedRows: newStringList("10/Cola 1 price=2 cost=1.5"),
		},
		{
			name:         "Zoho",
			content:      "Item ID,Item Name,SKU,Rate,Usage unit,Purchase Rate,Reorder Point,Vendor,Opening Stock,Stock On Hand\n9,Rye,R,USD 3.00,kg,USD 2.00,5,Mill,50,20\n",
			expectedRows: newStringList("R/Rye 20 unit=kg price=3 cost=2 supplier=Mill minimum=5"),
		},
		{
			name:         "Odoo",
			content:      "Name,Internal Reference,Sales Price,Cost,Quantity On Hand,Forecasted Quantity,Unit of Measure\nDesk,D1,90.0,60.0,4.0,9.0,Units\n",
			expectedRows: newStringList("D1/Desk 4 unit=Units price=90 cost=60"),
		},
	})
}

func TestNumbers(t *testing.T) {
	const ambiguous = "name;quantity\nflour;1,375\nsalt;2\n"
	runCases(t, []parseCase{
		{name: "decimal comma", content: "name;quantity\nflour;13,75\n", expectedRows: newStringList("flour 13.75")},
		{name: "no evidence", content: ambiguous, expectedError: newStringList("row 2", "1375 (--decimal point)", "1.375 (--decimal comma)")},
		{name: "resolved by a flag", content: ambiguous, flags: newStringList("decimal=comma"), expectedRows: newStringList("flour 1.375", "salt 2")},
		{name: "a later row shows the format", content: ambiguous + "rye;0,5\n", expectedRows: newStringList("flour 1.375", "salt 2", "rye 0.5")},
		{name: "evidence after the sample", content: ambiguous + strings.Repeat(";\n", 1000) + "rye;1.234.567\n", expectedRows: newStringList("flour 1.375", "salt 2", "rye 1234567")},
		{name: "another field shows the format", content: "name;qty;price\nflour;1.200;2,50\n", expectedRows: newStringList("flour 1200 price=2.5")},
		{name: "an unread column shows the format", content: "name;qty;weight\nflour;1.200;0,5\n", expectedRows: newStringList("flour 1200")},
		{name: "conflicting evidence", content: "name;qty;price;cost\nflour;1.200;2,50;1.25\n", expectedError: newStringList("--decimal")},
		{name: "mixed separators", content: "name;qty\nflour;1.5\nsalt;2,5\n", expectedError: newStringList(`row 2 has "1.5" and row 3 has "2,5"`)},
		{name: "against the flag", content: "name;qty\nflour;1.5\n", flags: newStringList("decimal=comma"), expectedError: newStringList("row 2", "does not fit --decimal comma")},
		{name: "unknown is not zero", content: "name,qty\na,\nb,not stocked\nc,-\nd,0\ne,-2.5\n", expectedRows: newStringList("a ?", "b ?", "c ?", "d 0", "e -2.5")},
		{name: "units", content: "name,qty,lead time,service level\nrye,5 kg,3 days,98%\n", expectedRows: newStringList("rye 5 unit=kg lead_time_days=3 service_level=0.98")},
		{name: "other units", content: "name,qty,unit,lead time\nrye,500 g,kg,1\noat,1,kg,2 weeks\n", expectedError: newStringList(`row 2: the quantity is in "g"`)},
		{name: "every bad row", content: "name,qty\nok,1\na,lots\nb,$5\nc,2000000000\n,4\n", expectedError: newStringList("row 3", "row 4", "row 5", "row 6: has a quantity, but no name")},
		{name: "at most 20 errors are listed", content: "name,qty\nok,1\n" + strings.Repeat("a,x\n", 50), expectedError: newStringList("and 30 more")},
	})
}

func TestRowsThatAreNotItems(t *testing.T) {
	runCases(t, []parseCase{
		{name: "titles and gaps", content: "Stock, March\n\nShop:,Main\nName,Qty\n\nRye,1\n,\nOat,2\n\nCounted by Ann\n", expectedRows: newStringList("Rye 1", "Oat 2"), expectedReport: "row 10: a heading or a remark"},
		{name: "total first", content: "sku;name;qty\n;TOTAL: 2 rows;1.801,00\nA;Rye;1800\nB;Oat;1\n", expectedRows: newStringList("A/Rye 1800", "B/Oat 1"), expectedReport: "row 2: a total"},
		{name: "subtotals", content: "name,qty\nRye,1\nOat,2\nTotal grain,3\nCola,4\nTea,5\n,9\nGrand total,12\n", expectedRows: newStringList("Rye 1", "Oat 2", "Cola 4", "Tea 5")},
		{name: "named like a total", content: "brand,name,qty\nA,Colgate Total,1\nTotal,Quartz oil,5\nB,Total Cereal,3\n", expectedRows: newStringList("Colgate Total 1", "Quartz oil 5", "Total Cereal 3")},
		{name: "words that are headers", content: "name,qty,type,unit\nRye,1,goods,kg\nHammer,,goods,pcs\n", expectedRows: newStringList("Rye 1 unit=kg", "Hammer ? unit=pcs")},
		{name: "stacked tables", content: "Name,Qty\nRye,1\n\nDrinks\nSKU,Product,Stock\nC1,Cola,2\nName,Qty\n", expectedError: newStringList("headers on rows 1, 5 and 7")},
	})
}

func TestDuplicateRows(t *testing.T) {
	const duplicates = "name,qty,zone\nRye,1,a\nRYE,2,b\n"
	runCases(t, []parseCase{
		{name: "three SKUs share a name", content: "sku,name,qty\n01,Cola,1\n02,Cola,2\n03,Cola,3\n", expectedRows: newStringList("01/Cola 1", "02/Cola 2", "03/Cola 3")},
		{name: "two names share a SKU", content: "sku,name,qty\nX,Hat,1\nX,Scarf,2\n", expectedRows: newStringList("X/Hat 1", "X/Scarf 2"), expectedReport: `separate items: "X"`},
		{name: "sizes", content: "name,size,qty\nTee,S,1\nTee,M,2\nCap,L,3\n", expectedRows: newStringList("Tee - S 1", "Tee - M 2", "Cap 3")},
		{name: "no option", content: duplicates, expectedError: newStringList("row 3", "row 2 too", "--duplicates sum", "--duplicates keep")},
		{name: "duplicates sum", content: duplicates, flags: newStringList("duplicates=sum"), expectedRows: newStringList("Rye 3"), expectedReport: "row 3 was added"},
		{name: "duplicates keep", content: duplicates, flags: newStringList("duplicates=keep"), expectedRows: newStringList("Rye 1", "RYE (2) 2")},
		{name: "a generated name is taken", content: duplicates + "Rye (2),5,c\n", flags: newStringList("duplicates=keep"), expectedError: newStringList("row 4", "rename")},
		{
			name: "a vendor's ID and a negative cost", content: "Token,Item Name,SKU,Default Unit Cost,Current Quantity Shop\nK7,Tea,,-1,2\nB3,Tea,,4,5\n",
			expectedRows: newStringList("Tea - K7 2", "Tea 5 cost=4"), expectedReport: "-1 is below zero",
		},
		{name: "a row ID in a table by warehouse", content: "id,sku,warehouse,qty\n17,A1,a,1\n18,A1,b,2\n", expectedRows: newStringList("A1/A1 3")},
		{name: "a row counter is no vendor's ID", content: "id,sku,qty\n1,A1,1\n2,A1,2\n", expectedError: newStringList("--duplicates")},
		{name: "lots with different expiry dates", content: "name,qty,expiry\nRye,1,2026-05-01\nRye,2,2026-06-01\n", expectedRows: newStringList("Rye 3")},
		{name: "summed on request", content: duplicates, flags: newStringList("map=location=zone"), expectedRows: newStringList("Rye 3")},
		{name: "kept apart on request", content: duplicates, flags: newStringList("map=option=zone"), expectedRows: newStringList("Rye - a 1", "RYE - b 2")},
		{name: "one warehouse twice", content: "name,qty,warehouse\nRye,1,a\nRye,1,a\n", expectedError: newStringList("row 3")},
		{name: "two units", content: "name,qty,unit,warehouse\nRye,1,kg,a\nRye,1,sack,b\n", expectedError: newStringList("cannot be summed")},
	})
}

func TestARefusalStillOffersTheHeaders(t *testing.T) {
	_, report, err := parseWithFlags(t, "Stock list\nName\tStock [a]\tStock [b]\t\nRye\x1b[2J\t1\t2\tx\n")
	require.Error(t, err)
	assert.Equal(t, sheetparse.ParseReport{
		Format: "tsv", Separator: "\t", HeaderRow: 2, As: sheetparse.TypeItems,
		Headers: newStringList("Name", "Stock [a]", "Stock [b]", "#4"),
		Columns: []sheetparse.Column{{Field: "name", Header: "Name"}},
		Sample:  [][]string{{"Rye [2J", "1", "2", "x"}},
	}, report)
}
