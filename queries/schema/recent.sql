-- What changes between scans. The index holds a copy for outside clients; memaudit lays the record's own over it.

CREATE TABLE runs (id INTEGER, started TIMESTAMP, as_of TIMESTAMP, models BOOLEAN, complete BOOLEAN);
CREATE TABLE trail (
    seq INTEGER, ts TIMESTAMP, actor VARCHAR, action VARCHAR, target_id VARCHAR, why VARCHAR, before VARCHAR,
    after VARCHAR, hash VARCHAR
);

-- The decisions in force: the latest of each, and none that was undone.
CREATE TABLE verdicts (finding_id VARCHAR, status VARCHAR, until TIMESTAMP, seq INTEGER);
CREATE TABLE corrections (memory_id VARCHAR, version INTEGER, text VARCHAR, seq INTEGER);
