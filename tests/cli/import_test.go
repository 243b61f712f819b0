package cli_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

const weekCSV = "date,name,kind,quantity\n2026-03-30,Flour,receipt,100\n2026-03-31,Flour,use,10\n2026-03-31,Flour,use,10\n"

func TestImportReportsTheColumnMapping(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	file := s.writeFile("stock.csv", "Inventario de abril\n\nProducto;Existencia;Precio;Pasillo\nHarina;13,75;18,5;A\nSal;-2;4;B\nTotal;11,75;;\n")
	dry := s.runCommand("import", file, "--dry-run")
	assert.Contains(t, dry, "nothing was written")
	assert.NoFileExists(t, s.db)
	for _, report := range []string{dry, s.runCommand("import", file, "--date", "2026-04-01")} {
		for _, expected := range []string{
			"Producto name Existencia quantity Precio price Not used: Pasillo", "Rows skipped: 2 row 1 above the header row 6 a total",
			"Items added: 2 row 4 Harina row 5 Sal", "Stock below zero, kept as the file has it: 1 row 5 Sal -2",
		} {
			assert.Contains(t, collapseWhitespace(report), expected)
		}
	}
	assert.Contains(t, collapseWhitespace(s.runCommand("history", "harina")), "2026-04-01 count 13.75")

	s.runCommand("record", "use", "harina", "3.75")
	report := collapseWhitespace(s.runCommand("import", s.writeFile("stock.csv", "Producto;Existencia;Precio\nHarina;13,75;19,5\n")))
	assert.Contains(t, report, "row 2 Harina price 18.5 → 19.5")
	assert.Regexp(t, `Not counted again: 1 \(row 2\).*--append`, report)
	assert.Equal(t, "10", s.getQuantity("harina"))
}

func TestImportingAFileTwiceAddsNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	file := s.writeFile("week.csv", weekCSV)
	assert.Contains(t, s.runCommand("import", file), "Movements added: 3")
	assert.Regexp(t, `Already in the ledger: 3 \(rows 2-4\).*--append.*Nothing is new`, collapseWhitespace(s.runCommand("import", file)))
	assert.Contains(t, s.runCommand("import", file, "--append", "--dry-run"), "Movements added: 3")
	assert.Equal(t, "80", s.getQuantity("flour"))

	overlap := s.newCommand("import", "-", "--json")
	overlap.Stdin = weekCSV + "2026-04-01,Flour,use,5\n"
	result := overlap.Run(t)
	assert.Empty(t, result.Stderr, "a pipe gets no progress bar")
	type report struct {
		Reading  struct{ Rows int }
		Added    int                 `json:"movements_added"`
		Repeated struct{ Count int } `json:"movements_already_there"`
	}
	actual := decodeJSON[report](t, result.Stdout)
	assert.Equal(t, []int{4, 1, 3}, []int{actual.Reading.Rows, actual.Added, actual.Repeated.Count})
	s.runCommand("import", file, "--append")
	assert.Equal(t, "155", s.getQuantity("flour"))
}

func TestImportsAreListedAndUndone(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	sales, recipes := s.writeFile("till.csv", "date,item,sold\n2026-04-01,Bun,40\n"), s.writeFile("recipes.csv", "product,item,quantity\nBun,Flour,0.05\n")
	type importResult struct {
		ID int `json:"import_id"`
	}
	assert.Equal(t, 1, decodeJSON[importResult](t, s.runCommand("import", sales, "--recipes", recipes, "--json")).ID)
	assert.FileExists(t, s.db+".recipes-key")
	s.runCommand("import", s.writeFile("delivery.csv", "date,name,kind,quantity\n2026-03-30,Flour,receipt,100\n"))
	assert.Regexp(t, `2 .* delivery.csv 1 movement added 1 .* till.csv 1 item added, 1 movement added --recipes`, collapseWhitespace(s.runCommand("imports", "list")))
	assert.Contains(t, collapseWhitespace(s.runCommand("imports", "undo", "1")), "Flour 98 → 100")
	assert.Contains(t, s.runFailingCommand(1, "imports", "undo", "1"), "already undone")
	assert.Len(t, decodeJSON[struct {
		Imports []importResult `json:"imports"`
	}](t, s.runCommand("imports", "list", "--json")).Imports, 2)
}

func TestARefusedFileCreatesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	sales := s.writeFile("sales.csv", "date,item,quantity\n03/02/2026,Flour,4\n")
	assert.Contains(t, s.runFailingCommand(1, "import", "missing.csv"), "missing.csv")
	assert.Contains(t, s.runFailingCommand(1, "import", sales), "--kind")
	assert.Contains(t, s.runFailingCommand(1, "import", sales, "--kind", "use"), "--date-order")
	assert.Contains(t, s.runFailingCommand(2, "import", sales, "--decimal", "dot"), "point or comma")
	assert.Contains(t, s.runFailingCommand(2, "import", s.writeFile("week.csv", weekCSV), "--date", friday), "--date is for a file of items")
	assert.Regexp(t, `row 5: .*\n.*row 6: `, s.runFailingCommand(1, "import", s.writeFile("bad.csv", weekCSV+"2026-04-01,Flour,use,lots\n2026-13-01,Flour,use,1\n")))
	assert.Contains(t, s.runFailingCommand(1, "import", s.writeFile("soon.csv", weekCSV+"2199-01-01,Flour,use,1\n")), "after today")
	assert.NoFileExists(t, s.db)

	s.runCommand("import", sales, "--kind", "use", "--date-order", "dmy")
	assert.Contains(t, s.runCommand("history", "flour"), "2026-02-03")
	assert.Empty(t, s.getQuantity("flour"), "a sales log leaves the stock unknown")
}

func TestMapTakesAHeaderWithAComma(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.runCommand("import", s.writeFile("shelf.csv", "What\tLeft, roughly\nFlour\t12\n"), "--map", "name=What", "--map", "quantity=Left, roughly")
	assert.Equal(t, "12", s.getQuantity("flour"))
}

func TestSQLiteImportLeavesItsSourceUnchanged(t *testing.T) {
	t.Parallel()
	for _, journalMode := range []string{"DELETE", "WAL"} {
		s, source := newShop(t), newShop(t)
		executeSQL(t, source.db, `PRAGMA journal_mode = `+journalMode+`;
			CREATE TABLE insumos (clave, nombre, unidad, presentacion, contenido, proveedor, entrega_dias);
			CREATE TABLE movimientos (id INTEGER PRIMARY KEY, fecha, clave, tipo, cantidad, nota);
			INSERT INTO insumos VALUES ('C1', 'Centeno', 'kg', 'saco', 20, 'Molino', 2);
			INSERT INTO movimientos VALUES (1, '2026-04-01', 'C1', 'entrada', 60, ''), (2, '2026-04-02', 'C1', 'consumo', -41.5, 'faltaron 21.5')`)
		before := source.readFile(filepath.Base(source.db))
		s.runCommand("import", source.db)
		assert.Equal(t, before, source.readFile(filepath.Base(source.db)))
		assert.Len(t, listFileNames(t, source.directory), 1, journalMode)
		assert.Equal(t, "18.5", s.getQuantity("centeno"))
		assert.Contains(t, s.runCommand("history", "C1", "--json"), `"shortfall": 21.5`)
	}
}

func TestLogWithANewVariantAddsNoDuplicates(t *testing.T) {
	t.Parallel()
	const head, small, medium = "Date,Item,Size,Qty\n", "2026-03-30,Skirt,S,1\n", "2026-03-30,Skirt,M,1\n"
	stock := func(s shop, rows string) string {
		return s.runCommand("import", s.writeFile("stock.csv", "Item,Size,Stock\n"+rows), "--date", "2026-03-29")
	}
	sell := func(s shop, rows string) string {
		return collapseWhitespace(s.runCommand("import", s.writeFile("sales.csv", head+rows), "--kind", "use"))
	}
	t.Run("with no catalogue", func(t *testing.T) {
		s := newShop(t)
		sell(s, small)
		assert.Contains(t, sell(s, medium+small), "Movements added: 1")
		assert.Contains(t, sell(s, medium), "Nothing is new")
	})
	t.Run("with the catalogue second", func(t *testing.T) {
		s := newShop(t)
		sell(s, small)
		stock(s, "Skirt,S,10\n")
		assert.Contains(t, sell(s, small+medium), "Movements added: 1")
		assert.Equal(t, "9", s.getQuantity("Skirt"))
	})
	t.Run("with a catalogue that grows too", func(t *testing.T) {
		s := newShop(t)
		stock(s, "Skirt,S,10\n")
		assert.Contains(t, sell(s, small), "Skirt - S went to Skirt")
		assert.Equal(t, "9", s.getQuantity("Skirt"))
		stock(s, "Skirt,S,9\nSkirt,M,5\n")
		assert.Contains(t, sell(s, small+medium), "Movements added: 1")
		assert.Contains(t, sell(s, small+medium), "Nothing is new")
		assert.Equal(t, []string{"9", "4"}, []string{s.getQuantity("Skirt - S"), s.getQuantity("Skirt - M")})
	})
	t.Run("with an undo, beside an item of the plain name", func(t *testing.T) {
		s := newShop(t)
		s.runCommand("import", s.writeFile("stock.csv", "Item,Stock\nSkirt,4\nSkirt - S,10\n"), "--date", "2026-03-29")
		log := s.writeFile("log.csv", "id,date,name,size,kind,quantity,reverses\n1,2026-03-30,Skirt,S,use,1,\n2,2026-03-30,Skirt,S,undo,,1\n")
		assert.Contains(t, collapseWhitespace(s.runCommand("import", log)), "Movements added: 2")
		assert.Contains(t, collapseWhitespace(s.runCommand("import", log)), "Nothing is new")
		assert.Equal(t, []string{"4", "10"}, []string{s.getQuantity("Skirt"), s.getQuantity("Skirt - S")})
	})
}
