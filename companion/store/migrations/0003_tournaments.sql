CREATE TABLE tournaments (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    projector_token TEXT NOT NULL UNIQUE,
    plan TEXT NOT NULL,
    settings TEXT NOT NULL,
    created_at REAL NOT NULL
);

-- The roster. An entrant's name is that of their player, so a rename needs no change here.
CREATE TABLE entrants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    tournament_id TEXT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    player_id INTEGER NOT NULL REFERENCES players,
    handicap INTEGER NOT NULL,
    withdrawal_round INTEGER,
    -- A JSON list of round numbers.
    skipped_rounds TEXT NOT NULL DEFAULT '[]',
    UNIQUE (tournament_id, player_id)
);
CREATE INDEX entrants_by_player ON entrants (player_id);

-- NULL at a table that belongs to no tournament.
ALTER TABLE seats ADD COLUMN entrant_id INTEGER REFERENCES entrants;
CREATE INDEX seats_by_entrant ON seats (entrant_id) WHERE entrant_id IS NOT NULL;

-- A station is a numbered physical table. Its token replaces that of each table played at it.
CREATE TABLE stations (
    tournament_id TEXT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    number INTEGER NOT NULL,
    token TEXT NOT NULL UNIQUE,
    -- Unix time of the open request for the organizer.
    called_at REAL,
    PRIMARY KEY (tournament_id, number)
);

CREATE TABLE rounds (
    tournament_id TEXT NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    number INTEGER NOT NULL,
    closed_at REAL,
    PRIMARY KEY (tournament_id, number)
);

CREATE TABLE round_tables (
    table_id TEXT PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    tournament_id TEXT NOT NULL,
    round_number INTEGER NOT NULL,
    number INTEGER NOT NULL,
    -- A JSON object of hands won by entrant ID, which overrides the table's events.
    entered_wins TEXT,
    -- The station's token cannot undo an event with a lower sequence number.
    guest_undo_limit INTEGER NOT NULL DEFAULT 0,
    UNIQUE (tournament_id, number, round_number),
    FOREIGN KEY (tournament_id, round_number) REFERENCES rounds,
    FOREIGN KEY (tournament_id, number) REFERENCES stations
);

-- The token of the phone that is the camera, or NULL. A station's replaces that of its tables.
ALTER TABLE tables ADD COLUMN camera_token TEXT;
ALTER TABLE stations ADD COLUMN camera_token TEXT;
CREATE UNIQUE INDEX tables_by_camera_token ON tables (camera_token) WHERE camera_token IS NOT NULL;
