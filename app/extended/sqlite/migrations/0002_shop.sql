-- Format 2. Units are as in format 1: amounts in millionths, dates in days and times in seconds.

PRAGMA user_version = 2;

-- A format 1 program reads and writes the table "shop" in every transaction.
-- The new name makes one that is still running fail, instead of misreading format 2.
ALTER TABLE shop RENAME TO settings;
ALTER TABLE settings ADD COLUMN country  TEXT NOT NULL DEFAULT '';
ALTER TABLE settings ADD COLUMN language TEXT NOT NULL DEFAULT '';

-- An item's revision is now the ledger's revision at its last change.
UPDATE items SET revision = 0;
DROP TABLE IF EXISTS goose_db_version;

-- Items

ALTER TABLE items ADD COLUMN shelf_life_days  INTEGER;
ALTER TABLE items ADD COLUMN archived         INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN imported_through INTEGER NOT NULL DEFAULT 0; -- the last date that imports of uses cover
ALTER TABLE items ADD COLUMN lead_time_set_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN removed          INTEGER NOT NULL DEFAULT 0; -- merged, or its import was undone. Entries still refer to the row

-- Unit conversions and merges, in the order made. Entries never change:
-- reading one applies the transformations that are newer than its own transformation_id.
CREATE TABLE item_transformations (
    id           INTEGER PRIMARY KEY,
    item_id      INTEGER NOT NULL REFERENCES items,
    into_item_id INTEGER NOT NULL REFERENCES items, -- equal to item_id for a unit conversion
    numerator    INTEGER NOT NULL,
    denominator  INTEGER NOT NULL,
    date         INTEGER NOT NULL                   -- no earlier entry is dated after it
) STRICT;

CREATE TABLE item_costs (
    id            INTEGER PRIMARY KEY,
    item_id       INTEGER NOT NULL REFERENCES items,
    at            INTEGER NOT NULL,
    next_entry_id INTEGER NOT NULL,
    cost          INTEGER
) STRICT;
CREATE INDEX item_costs_by_item ON item_costs (item_id);
INSERT INTO item_costs (item_id, at, next_entry_id, cost) SELECT id, 0, 0, cost FROM items;

CREATE TABLE suppliers (
    name_key        TEXT PRIMARY KEY,
    name            TEXT    NOT NULL,
    delivery_days   INTEGER NOT NULL, -- bit 0 is Sunday; 0 means any open day
    min_order_value INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE planned_demand (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    item_id  INTEGER NOT NULL REFERENCES items,
    date     INTEGER NOT NULL,
    quantity INTEGER NOT NULL
) STRICT;
CREATE INDEX planned_demand_by_item ON planned_demand (item_id, date);

-- The page

CREATE TABLE sessions (
    hash       BLOB PRIMARY KEY, -- SHA-256 of the cookie's value
    expires_at INTEGER NOT NULL,
    ended_at   INTEGER
) STRICT, WITHOUT ROWID;

-- The draft of a count of many items, and the last such count that was saved.
CREATE TABLE stocktake_lines (
    is_saved      INTEGER NOT NULL,
    item_id       INTEGER NOT NULL REFERENCES items,
    quantity      INTEGER NOT NULL,
    counted_at    INTEGER NOT NULL,
    entry_id      INTEGER NOT NULL, -- 0 in the draft
    book_quantity INTEGER,
    PRIMARY KEY (is_saved, item_id)
) STRICT, WITHOUT ROWID;

-- Entries. The kind 7 is a return.

ALTER TABLE entries ADD COLUMN unit_cost         INTEGER;
ALTER TABLE entries ADD COLUMN expires           INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN reason            TEXT    NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN transformation_id INTEGER NOT NULL DEFAULT 0; -- the newest item_transformations.id when it was made
-- Set if the entry replaces one from before a merge: the merges after this item_transformations.id apply to it, without their factors.
ALTER TABLE entries ADD COLUMN scope_transformation_id INTEGER;

-- Imports

CREATE TABLE imports (
    id             INTEGER PRIMARY KEY,
    file_name      TEXT    NOT NULL,
    at             INTEGER NOT NULL,
    undone_at      INTEGER NOT NULL, -- 0 if it was not
    first_entry_id INTEGER NOT NULL, -- the entries that it added are one range of IDs
    last_entry_id  INTEGER NOT NULL,
    uses_through   INTEGER NOT NULL, -- 0 if the file has no use
    signature      TEXT    NOT NULL, -- a hash of the headers
    details        TEXT    NOT NULL  -- JSON: options and totals
) STRICT;

-- An undo deletes the import's rows in the next four tables.
CREATE TABLE import_items (
    import_id INTEGER NOT NULL REFERENCES imports,
    item_id   INTEGER NOT NULL REFERENCES items,
    created   INTEGER NOT NULL,
    has_uses  INTEGER NOT NULL,
    changes   TEXT,                  -- JSON: the fields before and after
    PRIMARY KEY (import_id, item_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX import_items_by_item ON import_items (item_id, has_uses);

CREATE TABLE import_dependencies (
    earlier_import_id INTEGER NOT NULL REFERENCES imports,
    import_id         INTEGER NOT NULL REFERENCES imports,
    PRIMARY KEY (earlier_import_id, import_id)
) STRICT, WITHOUT ROWID;

-- The identities of imported rows, several hundred to a row.
CREATE TABLE row_batches (
    id        INTEGER PRIMARY KEY,
    import_id INTEGER NOT NULL REFERENCES imports,
    item_id   INTEGER NOT NULL, -- 0 for the encrypted source rows of an import with recipes
    first_day INTEGER NOT NULL,
    last_day  INTEGER NOT NULL,
    packed    BLOB    NOT NULL
) STRICT;
CREATE INDEX row_batches_by_item ON row_batches (item_id, last_day);

CREATE TABLE replaced_rows (
    batch_id  INTEGER NOT NULL REFERENCES row_batches,
    row_index INTEGER NOT NULL,
    import_id INTEGER NOT NULL REFERENCES imports,
    PRIMARY KEY (batch_id, row_index)
) STRICT, WITHOUT ROWID;

-- A voided entry stays void, so the undo of the import that replaced it adds a copy.
CREATE TABLE reinstated_entries (
    entry_id INTEGER PRIMARY KEY REFERENCES entries,
    copy_id  INTEGER NOT NULL REFERENCES entries
) STRICT;

-- Derived tables have a new encoding. The program rebuilds them in this transaction.
DELETE FROM days;
DELETE FROM use_dates;

-- A row of orders is one line of an order to a supplier.
ALTER TABLE orders ADD COLUMN supplier_order_id INTEGER NOT NULL DEFAULT 0; -- the id of the order's first line
ALTER TABLE orders ADD COLUMN pack_size INTEGER NOT NULL DEFAULT 0;         -- 0 if it was ordered in units
ALTER TABLE orders ADD COLUMN pack_name TEXT NOT NULL DEFAULT '';
UPDATE orders SET pack_size = quantity / packs, pack_name = items.pack_name FROM items
WHERE items.id = item_id AND (items.pack_size IS NOT NULL OR quantity <> packs * 1000000);
UPDATE orders SET supplier_order_id = grouped.first_id FROM (
    SELECT id, min(id) OVER (PARTITION BY supplier, at, chunk) AS first_id
    FROM (SELECT id, supplier, at, (row_number() OVER (PARTITION BY supplier, at ORDER BY id) - 1) / 200 AS chunk FROM orders)
) AS grouped WHERE grouped.id = orders.id;
CREATE INDEX orders_by_supplier_order ON orders (supplier_order_id);

CREATE TABLE proposal_lines (
    proposal_id   INTEGER NOT NULL REFERENCES proposals,
    line_index    INTEGER NOT NULL,
    item_id       INTEGER NOT NULL,            -- 0 for an item that approval will add
    kind          TEXT    NOT NULL,            -- a kind of movement, or order, demand or item
    quantity      INTEGER NOT NULL,
    packs         INTEGER NOT NULL,
    pack_size     INTEGER NOT NULL,            -- 0 if the quantity was given in units
    pack_name     TEXT    NOT NULL,
    date_argument TEXT    NOT NULL DEFAULT '', -- as submitted, to recognize a retry
    at            INTEGER NOT NULL,            -- the time of a movement
    date          INTEGER NOT NULL DEFAULT 0,  -- the due date of an order, or the date of a demand
    shortfall     INTEGER NOT NULL DEFAULT 0,
    unit_cost     INTEGER,
    expires       INTEGER NOT NULL DEFAULT 0,
    reason        TEXT    NOT NULL,
    order_id      INTEGER NOT NULL,            -- the line that a receipt names, or that approval created
    replaces      INTEGER NOT NULL DEFAULT 0,  -- the entry that approval undoes
    item_change   TEXT    NOT NULL DEFAULT '{}',
    entry_id      INTEGER NOT NULL,            -- reserved for the line's entry, or 0
    left_out      INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (proposal_id, line_index)
) STRICT, WITHOUT ROWID;
CREATE INDEX proposal_lines_by_item ON proposal_lines (item_id, kind);

-- An approved order has the pack size of its order line. Any other has the item's.
INSERT INTO proposal_lines (proposal_id, line_index, item_id, kind, quantity, packs, pack_size, pack_name, at, reason, order_id, entry_id)
SELECT p.id, 0, p.item_id,
    CASE p.kind WHEN 1 THEN 'receipt' WHEN 2 THEN 'use' WHEN 3 THEN 'waste' WHEN 5 THEN 'count' ELSE 'order' END,
    iif(p.packs = 0, p.quantity, coalesce(o.quantity, CAST(min(p.packs * coalesce(i.pack_size, 1000000), 1000000000000000000) AS INTEGER))),
    p.packs,
    iif(p.packs = 0, 0, coalesce(o.pack_size, i.pack_size, 0)),
    iif(p.packs = 0 OR i.pack_size IS NULL, '', i.pack_name),
    p.at, p.reason, p.order_id, p.entry_id
FROM proposals p JOIN items i ON i.id = p.item_id LEFT JOIN orders o ON o.id = p.order_id;

-- proposals.entry_id is the highest entry id that the proposal's lines reserve.
DROP INDEX pending_of_item;
ALTER TABLE proposals DROP COLUMN item_id;
ALTER TABLE proposals DROP COLUMN kind;
ALTER TABLE proposals DROP COLUMN quantity;
ALTER TABLE proposals DROP COLUMN packs;
ALTER TABLE proposals DROP COLUMN reason;
ALTER TABLE proposals DROP COLUMN order_id;

-- A propose-only connection may change a status only by inserting into this view.
CREATE VIEW withdrawals AS SELECT id, decided_at FROM proposals WHERE status = 'withdrawn';
CREATE TRIGGER withdraw_proposal INSTEAD OF INSERT ON withdrawals
BEGIN UPDATE proposals SET status = 'withdrawn', decided_at = NEW.decided_at WHERE id = NEW.id; END;
