-- Amounts are in millionths. Dates count days, and times count seconds, from the
-- start of 1970 on the shop's own clock. Keys are case-folded names.

-- +goose Up
PRAGMA application_id = 0x496e764d; -- "InvM"
PRAGMA user_version = 1;

CREATE TABLE shop (
    id           INTEGER PRIMARY KEY CHECK (id = 1),
    revision     INTEGER NOT NULL DEFAULT 0,   -- goes up with every write
    time_zone    TEXT    NOT NULL DEFAULT '',
    open_days    INTEGER NOT NULL DEFAULT 127, -- bit 0 is Sunday
    own_calendar INTEGER NOT NULL DEFAULT 0,
    closed_dates TEXT    NOT NULL DEFAULT '[]',
    review_days  INTEGER NOT NULL DEFAULT 1
) STRICT;
INSERT INTO shop (id) VALUES (1);

CREATE TABLE items (
    id                INTEGER PRIMARY KEY,
    name              TEXT NOT NULL,
    name_key          TEXT NOT NULL,
    sku               TEXT NOT NULL,
    sku_key           TEXT NOT NULL,
    unit              TEXT NOT NULL,
    price             INTEGER,
    cost              INTEGER,
    supplier          TEXT NOT NULL,
    pack_name         TEXT NOT NULL,
    pack_size         INTEGER,
    lead_time_days    INTEGER,
    service_level     INTEGER,
    usual_order_packs INTEGER,
    minimum           INTEGER,
    revision          INTEGER NOT NULL DEFAULT 0, -- goes up with every write that bears on the item
    UNIQUE (name_key, sku_key)
) STRICT;
CREATE INDEX items_by_sku ON items (sku_key);

CREATE TABLE former_keys (
    key     TEXT    NOT NULL,
    item_id INTEGER NOT NULL REFERENCES items,
    PRIMARY KEY (key, item_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE entries (
    id         INTEGER PRIMARY KEY,
    item_id    INTEGER NOT NULL REFERENCES items,
    at         INTEGER NOT NULL,
    kind       INTEGER NOT NULL, -- 1 receipt, 2 use, 3 waste, 4 adjustment, 5 count, 6 undo
    quantity   INTEGER NOT NULL,
    shortfall  INTEGER NOT NULL,
    reverses   INTEGER NOT NULL, -- the entry that an undo voids, or 0
    source     INTEGER NOT NULL, -- 0 by hand, 1 a movements file, 2 an items file, 3 a proposal
    note       TEXT    NOT NULL,
    entered_at INTEGER NOT NULL
) STRICT;
CREATE INDEX entries_in_order ON entries (item_id, at);
CREATE INDEX undos ON entries (reverses) WHERE reverses > 0;
CREATE INDEX imported_counts ON entries (item_id) WHERE source = 2;

-- +goose StatementBegin
CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
BEGIN SELECT RAISE(ABORT, 'entries are only ever added: use undo'); END;
CREATE TRIGGER entries_never_go BEFORE DELETE ON entries
BEGIN SELECT RAISE(ABORT, 'entries are only ever added: use undo'); END;
-- REPLACE would delete a row without firing the trigger above.
CREATE TRIGGER entries_never_give_way BEFORE INSERT ON entries
WHEN EXISTS (SELECT 1 FROM entries WHERE id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'entries are only ever added: use undo'); END;
-- +goose StatementEnd

-- Derived: each item's balances and totals, 32 days to a row.
CREATE TABLE days (
    item_id INTEGER NOT NULL,
    block   INTEGER NOT NULL,
    packed  BLOB    NOT NULL,
    PRIMARY KEY (item_id, block)
) STRICT, WITHOUT ROWID;

-- Derived: how many items were used on each date.
CREATE TABLE use_dates (
    id     INTEGER PRIMARY KEY CHECK (id = 1),
    packed BLOB NOT NULL
) STRICT;

CREATE TABLE orders (
    id           INTEGER PRIMARY KEY,
    item_id      INTEGER NOT NULL REFERENCES items,
    supplier     TEXT    NOT NULL,
    packs        INTEGER NOT NULL,
    quantity     INTEGER NOT NULL,
    at           INTEGER NOT NULL,
    due          INTEGER NOT NULL, -- 0 if none was named
    cancelled_at INTEGER NOT NULL, -- 0 if it was not
    closed_at    INTEGER NOT NULL  -- derived; 2^60 while it is open
) STRICT;
CREATE INDEX orders_by_closing ON orders (closed_at);
CREATE INDEX orders_of_item ON orders (item_id, closed_at);

CREATE TABLE deliveries (
    order_id INTEGER NOT NULL REFERENCES orders,
    entry_id INTEGER NOT NULL REFERENCES entries,
    quantity INTEGER NOT NULL,
    PRIMARY KEY (order_id, entry_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX deliveries_of_entry ON deliveries (entry_id);

CREATE TABLE proposals (
    id         INTEGER PRIMARY KEY,
    item_id    INTEGER NOT NULL REFERENCES items,
    kind       INTEGER NOT NULL, -- 0 for an order
    quantity   INTEGER NOT NULL,
    packs      INTEGER NOT NULL,
    reason     TEXT    NOT NULL,
    note       TEXT    NOT NULL,
    request_id TEXT    NOT NULL,
    client     TEXT    NOT NULL,
    at         INTEGER NOT NULL,
    entry_id   INTEGER NOT NULL, -- held for the movement's entry; 0 for an order
    order_id   INTEGER NOT NULL DEFAULT 0,
    status     TEXT    NOT NULL DEFAULT 'pending',
    decided_at INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX proposals_by_status ON proposals (status);
CREATE INDEX pending_of_item ON proposals (item_id, status);
CREATE INDEX held_entries ON proposals (entry_id);
CREATE UNIQUE INDEX requests ON proposals (client, request_id) WHERE request_id <> '';

-- +goose StatementBegin
CREATE TRIGGER proposals_are_decided_once BEFORE UPDATE ON proposals WHEN OLD.status <> 'pending'
BEGIN SELECT RAISE(ABORT, 'the proposal is already decided'); END;
-- +goose StatementEnd

-- Times here are Unix seconds.
CREATE TABLE tokens (
    id         INTEGER PRIMARY KEY,
    name       TEXT    NOT NULL,
    scope      TEXT    NOT NULL,
    hash       BLOB    NOT NULL UNIQUE,
    created_at INTEGER NOT NULL,
    revoked_at INTEGER
) STRICT;
CREATE UNIQUE INDEX live_tokens ON tokens (name) WHERE revoked_at IS NULL;
