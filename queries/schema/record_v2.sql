-- Adds the judge. `content` is JSON.

-- What each packet showed, as ids, digests and offsets, so that an answer can be checked whenever it comes.
CREATE TABLE judge_packets (name TEXT PRIMARY KEY, ts TEXT NOT NULL, content BLOB NOT NULL);

-- The part of each answer that passed the checks.
CREATE TABLE judge_answers (seq INTEGER PRIMARY KEY, packet TEXT NOT NULL, ts TEXT NOT NULL, content BLOB NOT NULL);

-- The memories, quotes and findings that need not be asked about again, each as it stood then.
-- `seq` is the answer that covered it, or 0 if none had to.
CREATE TABLE judge_read (item TEXT PRIMARY KEY, digest TEXT NOT NULL, seq INTEGER NOT NULL);

-- The tokens sent on each day, in UTC.
CREATE TABLE judge_spending (day TEXT PRIMARY KEY, tokens INTEGER NOT NULL);
