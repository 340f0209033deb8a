PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE editions (name TEXT PRIMARY KEY, edition TEXT NOT NULL);
INSERT INTO "editions" VALUES('mine','{"name": "mine", "counts": {"A": 50, "\u00c4": 50}, "language": ""}');
CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    id TEXT,
    event TEXT NOT NULL,
    stands INTEGER NOT NULL,
    echo INTEGER NOT NULL,
    -- On a split, the match just before it, so that replay never reaches further back.
    checkpoint TEXT
);
INSERT INTO "events" VALUES(1,'dbb0f1c041',NULL,'{"type": "split", "at": 1798913591.5831385}',1,0,'{"terms": {"game": "bananagrams", "edition": {"name": "english", "counts": {"A": 13, "B": 3, "C": 3, "D": 6, "E": 18, "F": 3, "G": 4, "H": 3, "I": 12, "J": 2, "K": 2, "L": 5, "M": 3, "N": 8, "O": 11, "P": 3, "Q": 2, "R": 9, "S": 6, "T": 9, "U": 6, "V": 3, "W": 3, "X": 2, "Y": 3, "Z": 2}, "language": "english"}, "dictionary": "6eec42fca8c2", "allowed": [], "banned": [], "wins_needed": 3, "best_of": null, "handicaps": {}, "corners": "forward"}, "players": ["A", "B", "C"], "wins": {}, "champion": null, "hands": 0, "hand": null}');
INSERT INTO "events" VALUES(2,'dbb0f1c041',NULL,'{"type": "peel", "at": 1798913591.5870843}',1,0,NULL);
INSERT INTO "events" VALUES(3,'dbb0f1c041',NULL,'{"type": "dump", "at": 1798913591.59048}',0,0,NULL);
INSERT INTO "events" VALUES(4,'dbb0f1c041',NULL,'{"type": "undo", "at": 1798913591.5950005}',0,0,NULL);
INSERT INTO "events" VALUES(5,'dbb0f1c041',NULL,'{"type": "bananas", "at": 1798913591.5989842, "player": "A"}',1,0,NULL);
INSERT INTO "events" VALUES(6,'dbb0f1c041',NULL,'{"type": "show", "at": 1798913591.6043394, "hand": 1, "player": "A", "tiles": 5, "exhibit": 1}',1,0,NULL);
INSERT INTO "events" VALUES(7,'dbb0f1c041',NULL,'{"type": "rotten", "at": 1798913591.6114688}',1,0,NULL);
INSERT INTO "events" VALUES(8,'dbb0f1c041',NULL,'{"type": "bananas", "at": 1798913591.6191776, "player": "B"}',1,0,NULL);
INSERT INTO "events" VALUES(9,'dbb0f1c041',NULL,'{"type": "win", "at": 1798913591.6230223}',1,0,NULL);
INSERT INTO "events" VALUES(10,'dbb0f1c041',NULL,'{"type": "allow", "at": 1798913591.6270525, "word": "tiz"}',1,0,NULL);
INSERT INTO "events" VALUES(11,'dbb0f1c041',NULL,'{"type": "split", "at": 1798913591.6297982}',1,0,'{"terms": {"game": "bananagrams", "edition": {"name": "english", "counts": {"A": 13, "B": 3, "C": 3, "D": 6, "E": 18, "F": 3, "G": 4, "H": 3, "I": 12, "J": 2, "K": 2, "L": 5, "M": 3, "N": 8, "O": 11, "P": 3, "Q": 2, "R": 9, "S": 6, "T": 9, "U": 6, "V": 3, "W": 3, "X": 2, "Y": 3, "Z": 2}, "language": "english"}, "dictionary": "6eec42fca8c2", "allowed": ["TIZ"], "banned": [], "wins_needed": 3, "best_of": null, "handicaps": {}, "corners": "forward"}, "players": ["A", "B", "C"], "wins": {"B": 1}, "champion": null, "hands": 1, "hand": null}');
INSERT INTO "events" VALUES(12,'dbb0f1c041',NULL,'{"type": "dump", "at": 1798913591.6315591, "player": "A"}',1,0,NULL);
INSERT INTO "events" VALUES(13,'dbb0f1c041','x','{"type": "peel", "at": 1798913591.6389763, "id": "x", "device": "x"}',1,0,NULL);
INSERT INTO "events" VALUES(14,'dbb0f1c041','y','{"type": "peel", "at": 1798913591.642852, "id": "y", "device": "y"}',1,1,NULL);
INSERT INTO "events" VALUES(15,'dbb0f1c041',NULL,'{"type": "bananas", "at": 1798913591.646945, "player": "B"}',1,0,NULL);
INSERT INTO "events" VALUES(16,'dbb0f1c041',NULL,'{"type": "show", "at": 1798913591.6511576, "hand": 2, "player": "B", "tiles": 3, "exhibit": 2}',1,0,NULL);
CREATE TABLE exhibits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    photo INTEGER,
    exhibit TEXT NOT NULL
);
INSERT INTO "exhibits" VALUES(1,'dbb0f1c041',NULL,'{"grids": [{"letters": [[[0, 0], "C"], [[0, 1], "A"], [[0, 2], "T"], [[1, 2], "I"], [[2, 2], "Z"]], "outlines": [], "doubts": []}], "loose": [], "face_down": [], "caller": null}');
INSERT INTO "exhibits" VALUES(2,'dbb0f1c041',1,'{"grids": [{"letters": [[[0, 0], "C"], [[0, 1], "A"], [[0, 2], "T"]], "outlines": [[[0, 0], [[0.1, 0.1], [0.2, 0.1], [0.2, 0.2], [0.1, 0.2]]], [[0, 1], [[0.2, 0.1], [0.30000000000000004, 0.1], [0.30000000000000004, 0.2], [0.2, 0.2]]], [[0, 2], [[0.30000000000000004, 0.1], [0.4, 0.1], [0.4, 0.2], [0.30000000000000004, 0.2]]]], "doubts": [{"kind": "letter", "sentence": "A or O?", "cell": [0, 1], "choices": ["A", "O"], "outline": null}]}], "loose": [{"letter": "X", "outline": [[0.8, 0.8], [0.9, 0.8], [0.9, 0.9], [0.8, 0.9]]}], "face_down": [], "caller": null}');
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    jpeg BLOB NOT NULL
);
INSERT INTO "photos" VALUES(1,'dbb0f1c041',8,8,X'FFD8FFE000104A46494600010100000100010000FFDB0043000604040504040605050506060607090E0909080809120D0D0A0E1512161615121414171A211C17181F1914141D271D1F2223252525161C292C28242B21242524FFDB00430106060609080911090911241814182424242424242424242424242424242424242424242424242424242424242424242424242424242424242424242424242424FFC00011080008000803012200021101031101FFC4001F0000010501010101010100000000000000000102030405060708090A0BFFC400B5100002010303020403050504040000017D01020300041105122131410613516107227114328191A1082342B1C11552D1F02433627282090A161718191A25262728292A3435363738393A434445464748494A535455565758595A636465666768696A737475767778797A838485868788898A92939495969798999AA2A3A4A5A6A7A8A9AAB2B3B4B5B6B7B8B9BAC2C3C4C5C6C7C8C9CAD2D3D4D5D6D7D8D9DAE1E2E3E4E5E6E7E8E9EAF1F2F3F4F5F6F7F8F9FAFFC4001F0100030101010101010101010000000000000102030405060708090A0BFFC400B51100020102040403040705040400010277000102031104052131061241510761711322328108144291A1B1C109233352F0156272D10A162434E125F11718191A262728292A35363738393A434445464748494A535455565758595A636465666768696A737475767778797A82838485868788898A92939495969798999AA2A3A4A5A6A7A8A9AAB2B3B4B5B6B7B8B9BAC2C3C4C5C6C7C8C9CAD2D3D4D5D6D7D8D9DAE2E3E4E5E6E7E8E9EAF2F3F4F5F6F7F8F9FAFFDA000C03010002110311003F00F4BA28A2BE78F60FFFD9');
CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    game TEXT NOT NULL,
    player TEXT NOT NULL,
    result TEXT NOT NULL,
    exhibit INTEGER,
    -- The match as it then stood, for its house words.
    match TEXT NOT NULL,
    -- The player's standing after this result: a record cannot be subtracted on an undo.
    standing TEXT
);
INSERT INTO "results" VALUES(1,'dbb0f1c041',7,'bananagrams','A','{"at": 1798913591.6114688, "game": "bananagrams", "hand": 1, "player": "A", "ruling": "rotten", "seconds": 0.015845775604248047, "champion": false, "grid": ["CAT", "..I", "..Z"], "good_words": ["CAT"], "bad_words": ["TIZ"]}',1,'{"terms": {"game": "bananagrams", "edition": {"name": "english", "counts": {"A": 13, "B": 3, "C": 3, "D": 6, "E": 18, "F": 3, "G": 4, "H": 3, "I": 12, "J": 2, "K": 2, "L": 5, "M": 3, "N": 8, "O": 11, "P": 3, "Q": 2, "R": 9, "S": 6, "T": 9, "U": 6, "V": 3, "W": 3, "X": 2, "Y": 3, "Z": 2}, "language": "english"}, "dictionary": "6eec42fca8c2", "allowed": [], "banned": [], "wins_needed": 3, "best_of": null, "handicaps": {}, "corners": "forward"}, "players": ["A", "B", "C"], "wins": {}, "champion": null, "hands": 1, "hand": null}','{"game": "bananagrams", "player": "A", "hands": 0, "matches": 0, "rotten": 1, "longest_word": ""}');
INSERT INTO "results" VALUES(2,'dbb0f1c041',9,'bananagrams','B','{"at": 1798913591.6230223, "game": "bananagrams", "hand": 1, "player": "B", "ruling": "win", "seconds": 0.036039113998413086, "champion": false, "grid": [], "good_words": [], "bad_words": []}',NULL,'{"terms": {"game": "bananagrams", "edition": {"name": "english", "counts": {"A": 13, "B": 3, "C": 3, "D": 6, "E": 18, "F": 3, "G": 4, "H": 3, "I": 12, "J": 2, "K": 2, "L": 5, "M": 3, "N": 8, "O": 11, "P": 3, "Q": 2, "R": 9, "S": 6, "T": 9, "U": 6, "V": 3, "W": 3, "X": 2, "Y": 3, "Z": 2}, "language": "english"}, "dictionary": "6eec42fca8c2", "allowed": [], "banned": [], "wins_needed": 3, "best_of": null, "handicaps": {}, "corners": "forward"}, "players": ["A", "B", "C"], "wins": {"B": 1}, "champion": null, "hands": 1, "hand": null}','{"game": "bananagrams", "player": "B", "hands": 1, "matches": 0, "rotten": 0, "fastest": 0.036039113998413086, "longest_word": ""}');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('guest_token','guest');
INSERT INTO "settings" VALUES('host_token','host');
INSERT INTO "settings" VALUES('last_game','{"players": ["A", "B", "C"], "dictionary": "6eec42fca8c2", "wins_needed": 3, "best_of": null}');
CREATE TABLE standings (
    game TEXT NOT NULL,
    player TEXT NOT NULL,
    standing TEXT NOT NULL,
    PRIMARY KEY (game, player)
) WITHOUT ROWID;
INSERT INTO "standings" VALUES('bananagrams','A','{"game": "bananagrams", "player": "A", "hands": 0, "matches": 0, "rotten": 1, "longest_word": ""}');
INSERT INTO "standings" VALUES('bananagrams','B','{"game": "bananagrams", "player": "B", "hands": 1, "matches": 0, "rotten": 0, "fastest": 0.036039113998413086, "longest_word": ""}');
CREATE TABLE tables (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    token TEXT NOT NULL UNIQUE,
    opening TEXT NOT NULL,
    -- When it was last played at; NULL once it is put away.
    active_at REAL
);
INSERT INTO "tables" VALUES('dbb0f1c041','Table 1','table','{"terms": {"game": "bananagrams", "edition": {"name": "english", "counts": {"A": 13, "B": 3, "C": 3, "D": 6, "E": 18, "F": 3, "G": 4, "H": 3, "I": 12, "J": 2, "K": 2, "L": 5, "M": 3, "N": 8, "O": 11, "P": 3, "Q": 2, "R": 9, "S": 6, "T": 9, "U": 6, "V": 3, "W": 3, "X": 2, "Y": 3, "Z": 2}, "language": "english"}, "dictionary": "6eec42fca8c2", "allowed": [], "banned": [], "wins_needed": 3, "best_of": null, "handicaps": {}, "corners": "forward"}, "players": ["A", "B", "C"], "wins": {}, "champion": null, "hands": 0, "hand": null}',1.79891359165299940105e+09);
CREATE TABLE word_lists (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    data BLOB NOT NULL
);
INSERT INTO "word_lists" VALUES('6eec42fca8c2','words.txt',X'6361740A746F650A');
CREATE INDEX active_tables ON tables (active_at) WHERE active_at IS NOT NULL;
CREATE INDEX events_by_table ON events (table_id, seq);
CREATE UNIQUE INDEX events_by_id ON events (table_id, id) WHERE id IS NOT NULL;
CREATE INDEX checkpoints ON events (table_id, seq) WHERE stands AND checkpoint IS NOT NULL;
CREATE INDEX photos_by_table ON photos (table_id);
CREATE INDEX exhibits_by_table ON exhibits (table_id);
CREATE INDEX results_by_table ON results (table_id, id);
CREATE INDEX results_by_event ON results (seq);
CREATE INDEX results_by_player ON results (game, player, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('events',16);
INSERT INTO "sqlite_sequence" VALUES('exhibits',2);
INSERT INTO "sqlite_sequence" VALUES('results',2);
INSERT INTO "sqlite_sequence" VALUES('photos',1);
COMMIT;
