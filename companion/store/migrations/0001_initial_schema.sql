CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE word_lists (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    data BLOB NOT NULL
);

CREATE TABLE editions (name TEXT PRIMARY KEY, edition TEXT NOT NULL);

CREATE TABLE tables (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    token TEXT NOT NULL UNIQUE,
    opening TEXT NOT NULL,
    -- Unix time of the latest event; NULL while the table is archived.
    active_at REAL
);
CREATE INDEX active_tables ON tables (active_at) WHERE active_at IS NOT NULL;

-- Append-only. An undo is a row too, and clears `stands` on the rows that it reverts.
-- `echo` marks a duplicate report of an earlier event from another device.
CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    id TEXT,
    event TEXT NOT NULL,
    stands INTEGER NOT NULL,
    echo INTEGER NOT NULL,
    -- On a split, the match before it. Replay starts at the latest checkpoint.
    checkpoint TEXT
);
CREATE INDEX events_by_table ON events (table_id, seq);
CREATE UNIQUE INDEX events_by_id ON events (table_id, id) WHERE id IS NOT NULL;
CREATE INDEX checkpoints ON events (table_id, seq) WHERE stands AND checkpoint IS NOT NULL;

CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    jpeg BLOB NOT NULL
);
CREATE INDEX photos_by_table ON photos (table_id);

-- Submitted readings.
CREATE TABLE exhibits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    photo INTEGER,
    exhibit TEXT NOT NULL
);
CREATE INDEX exhibits_by_table ON exhibits (table_id);

CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    game TEXT NOT NULL,
    player TEXT NOT NULL,
    result TEXT NOT NULL,
    exhibit INTEGER,
    -- The match at the time of the ruling, which gives the house words in force.
    match TEXT NOT NULL,
    -- The player's standing after this result. An undo cannot subtract a minimum or maximum.
    standing TEXT
);
CREATE INDEX results_by_table ON results (table_id, id);
CREATE INDEX results_by_event ON results (seq);
CREATE INDEX results_by_player ON results (game, player, id);

-- Each player's latest standing, so that the query time is independent of the history's length.
CREATE TABLE standings (
    game TEXT NOT NULL,
    player TEXT NOT NULL,
    standing TEXT NOT NULL,
    PRIMARY KEY (game, player)
) WITHOUT ROWID;
