-- The record (SQLite): what cannot be rebuilt from the agent's files. Times are ISO 8601 in UTC.
-- A released file is never edited. A change is a new record_vN.sql that migrates from the one before.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Every memory ever seen, as it last stood, with when a scan found it new, last changed, and gone.
-- `content` and `origin` are JSON.
CREATE TABLE memories (
    id TEXT PRIMARY KEY,
    version INTEGER NOT NULL,
    first_seen TEXT NOT NULL,
    changed TEXT NOT NULL,
    gone TEXT,
    content BLOB NOT NULL,
    origin BLOB NOT NULL
);

-- `text` is NULL for the version in which a memory was removed.
CREATE TABLE memory_versions (
    memory_id TEXT NOT NULL,
    version INTEGER NOT NULL,
    ts TEXT NOT NULL,
    text TEXT,
    actor TEXT NOT NULL,
    PRIMARY KEY (memory_id, version)
);

-- Cited turns with their neighbours, so that a trace outlives its transcript.
CREATE TABLE kept_turns (id TEXT PRIMARY KEY, content BLOB NOT NULL);

-- Which times each session's transcript covered, and a digest that shows whether its past has changed.
CREATE TABLE coverage (
    path TEXT NOT NULL,
    session TEXT NOT NULL,
    first_ts TEXT,
    last_ts TEXT,
    turns INTEGER NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (path, session)
);

-- `footing` and `turns_gone` say how things stood when a finding was last raised, so that a later scan can tell
-- whether it was mended or only lost its evidence.
CREATE TABLE findings (
    id TEXT PRIMARY KEY,
    content BLOB NOT NULL,
    first_seen TEXT NOT NULL,
    footing TEXT NOT NULL,
    turns_gone INTEGER NOT NULL,
    resolved TEXT
);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    started TEXT NOT NULL,
    as_of TEXT NOT NULL,
    models INTEGER NOT NULL,
    complete INTEGER NOT NULL
);

-- The hash chain. It holds no text of a memory or a person, only a salted commitment to each.
CREATE TABLE trail (
    seq INTEGER PRIMARY KEY,
    ts TEXT NOT NULL,
    action TEXT NOT NULL,
    target_id TEXT NOT NULL,
    data TEXT NOT NULL,
    commitment TEXT NOT NULL,
    hash TEXT NOT NULL
);

-- What each commitment stands for. A row can be erased and the chain still holds.
CREATE TABLE trail_details (seq INTEGER PRIMARY KEY, salt TEXT NOT NULL, content TEXT NOT NULL);

-- A file before and after a write-back, for undo and for recovery. `seq` is the trail's entry of intent.
CREATE TABLE write_backs (
    seq INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    before BLOB NOT NULL,
    after BLOB NOT NULL,
    finished INTEGER NOT NULL
);

-- What was erased, as salted digests, so that it is not read in again. `content` is JSON.
CREATE TABLE erasures (id INTEGER PRIMARY KEY, content BLOB NOT NULL);

-- When each finding was last resolved, by whichever scan. If it comes back, it is new again.
CREATE TABLE resolutions (finding_id TEXT PRIMARY KEY, ts TEXT NOT NULL);
CREATE TRIGGER note_resolution AFTER INSERT ON findings WHEN NEW.resolved IS NOT NULL
BEGIN INSERT OR REPLACE INTO resolutions VALUES (NEW.id, NEW.resolved); END;

-- What each audience has been told: `check --new`, the log of `watch`, the webhook and the command. `item` is a
-- finding's id, or the digest of a notice or a trouble. The next three columns say how it stood then: its severity,
-- when it had last been resolved, and the trail's entry of a snooze that had run out.
CREATE TABLE reported (
    audience TEXT NOT NULL,
    item TEXT NOT NULL,
    severity TEXT NOT NULL,
    resolved TEXT NOT NULL,
    snooze INTEGER NOT NULL,
    ts TEXT NOT NULL,
    PRIMARY KEY (audience, item)
);

-- Since when the check has failed, or a file has not been read whole. `id` is a digest.
CREATE TABLE troubles (id TEXT PRIMARY KEY, since TEXT NOT NULL);
