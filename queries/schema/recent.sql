-- What changes between scans. The index holds a copy for outside clients; memaudit lays the record's own over it.

CREATE TABLE runs (id INTEGER, started TIMESTAMP, as_of TIMESTAMP, models BOOLEAN, complete BOOLEAN);
CREATE TABLE trail (
    seq INTEGER, ts TIMESTAMP, actor VARCHAR, action VARCHAR, target_id VARCHAR, why VARCHAR, before VARCHAR,
    after VARCHAR, hash VARCHAR
);
