-- "BANA": identifies this program's files.
PRAGMA application_id = 0x42414E41;

-- The sequence number of the undo that reverted the event, so that any version can be replayed.
-- It is NULL for events that were undone in format 1.
ALTER TABLE events ADD COLUMN undone_by INTEGER;

-- A replaced list is kept for the tables that use it.
ALTER TABLE word_lists ADD COLUMN is_replaced INTEGER NOT NULL DEFAULT 0;
UPDATE word_lists SET is_replaced = 1
WHERE rowid NOT IN (SELECT max(rowid) FROM word_lists GROUP BY name);

-- A list is parsed again on load, and keeps its words only under the parser that first parsed it.
ALTER TABLE word_lists ADD COLUMN parser_version INTEGER NOT NULL DEFAULT 1;

CREATE TABLE players (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    -- See compute_name_key.
    name_key TEXT NOT NULL UNIQUE
);

-- Events, matches and results refer to players by seat ID, so a rename rewrites none of them.
-- Format 1 stored names there, so the ID of a migrated seat is its original name.
CREATE TABLE seats (
    table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    player_id INTEGER NOT NULL REFERENCES players,
    -- The sequence number of the join that added the seat; 0 for the table's first players.
    seq INTEGER NOT NULL,
    PRIMARY KEY (table_id, id)
);
CREATE INDEX seats_by_player ON seats (player_id);

CREATE VIEW format_1_seats AS
SELECT table_id, name, min(seq) AS seq, min(table_order) AS table_order FROM (
    SELECT tables.id AS table_id, value AS name, 0 AS seq, tables.rowid AS table_order
    FROM tables, json_each(opening, '$.players')
    UNION ALL
    SELECT table_id, json_extract(event, '$.player'), seq, tables.rowid
    FROM events JOIN tables ON tables.id = table_id
    WHERE stands AND json_extract(event, '$.type') = 'join'
) GROUP BY table_id, name;
-- The earliest spelling names the player.
INSERT OR IGNORE INTO players (name, name_key)
SELECT name, compute_name_key(name) FROM format_1_seats ORDER BY table_order, seq;
INSERT INTO seats
SELECT table_id, old.name, old.name, players.id, seq
FROM format_1_seats AS old JOIN players ON name_key = compute_name_key(old.name);
DROP VIEW format_1_seats;

-- Standings are now aggregated from results on request.
DROP TABLE standings;
ALTER TABLE results RENAME TO format_1_results;
CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    game TEXT NOT NULL,
    -- A seat ID; NULL for an abandoned hand.
    player TEXT,
    ruling TEXT NOT NULL,
    -- If the ruling ended the hand: the seat IDs of its players as JSON, and of any champion.
    participants TEXT,
    champion TEXT,
    at REAL NOT NULL,
    seconds REAL NOT NULL,
    word_count INTEGER,
    -- Only for a win.
    longest_word TEXT,
    result TEXT NOT NULL,
    exhibit INTEGER,
    -- The match at the time of the ruling, which gives the house words in force.
    match TEXT NOT NULL
);
INSERT INTO sqlite_sequence SELECT 'results', seq FROM sqlite_sequence WHERE name = 'format_1_results';

INSERT INTO results
SELECT id, table_id, seq, game, player, ruling,
    CASE WHEN ruling != 'rotten' OR json_array_length(match, '$.players') = 1
        THEN json_extract(match, '$.players') END,
    CASE WHEN ruling != 'rotten' THEN json_extract(match, '$.champion') END,
    json_extract(result, '$.at'),
    json_extract(result, '$.seconds'),
    nullif(json_array_length(result, '$.good_words') + json_array_length(result, '$.bad_words'), 0),
    CASE WHEN ruling = 'win' THEN (
        SELECT value FROM json_each(result, '$.good_words') ORDER BY length(value) DESC, key LIMIT 1
    ) END,
    result, exhibit, match
FROM (SELECT *, json_extract(result, '$.ruling') AS ruling FROM format_1_results);
DROP TABLE format_1_results;

-- Format 1 logged abandoned hands, but gave them no result.
INSERT INTO results (table_id, seq, game, ruling, participants, at, seconds, result, match)
SELECT table_id, seq, game, 'abandon', json_extract(checkpoint, '$.players'), at, seconds,
    json_object(
        'at', at, 'game', game, 'hand', hand, 'player', NULL, 'ruling', 'abandon',
        'seconds', seconds, 'champion', json('false')
    ),
    json_set(checkpoint, '$.hands', hand)
FROM (
    SELECT ending.table_id, ending.seq, split.checkpoint,
        json_extract(split.checkpoint, '$.terms.game') AS game,
        json_extract(split.checkpoint, '$.hands') + 1 AS hand,
        json_extract(ending.event, '$.at') AS at,
        max(0.0, json_extract(ending.event, '$.at') - json_extract(split.event, '$.at')) AS seconds
    FROM events AS ending JOIN events AS split ON split.seq = (
        SELECT max(seq) FROM events
        WHERE table_id = ending.table_id AND seq < ending.seq AND stands AND checkpoint IS NOT NULL
    )
    WHERE ending.stands AND json_extract(ending.event, '$.type') = 'abandon'
) ORDER BY seq;

CREATE INDEX results_by_table ON results (table_id, seq);
CREATE INDEX results_by_event ON results (seq);
-- These two cover the queries for the standings.
CREATE INDEX result_groups ON results (
    table_id, game, player, ruling, participants, champion, at, seconds, word_count
);
CREATE INDEX winning_words ON results (table_id, game, player, length(longest_word) DESC, id)
WHERE longest_word IS NOT NULL;
