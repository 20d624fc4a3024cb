-- Times are Unix times and durations are seconds. Paths are relative to the state folder.

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,             -- hunt, narrow, swap or grind
    title TEXT NOT NULL,
    started INTEGER NOT NULL DEFAULT (strftime('%s', 'now')),
    recipe TEXT NOT NULL,           -- JSON
    request TEXT NOT NULL,          -- JSON
    findings TEXT NOT NULL DEFAULT '{}',
    status TEXT NOT NULL DEFAULT 'running',
    spent REAL NOT NULL DEFAULT 0,
    budget_from REAL NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE builds (
    id INTEGER PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions,
    question TEXT NOT NULL,
    point TEXT NOT NULL,
    candidate TEXT NOT NULL,        -- NAME=SHA,NAME=SHA
    key TEXT NOT NULL,              -- the product's folder in the cache
    outcome TEXT NOT NULL,          -- built, broken, retried, error or stopped
    executed INTEGER NOT NULL,
    note TEXT,
    seconds REAL NOT NULL,
    host TEXT,
    log TEXT,
    ended REAL NOT NULL DEFAULT ((julianday('now') - 2440587.5) * 86400)
) STRICT;
CREATE INDEX builds_by_question ON builds (session, question);
CREATE INDEX builds_by_key ON builds (key);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions,
    question TEXT NOT NULL,
    point TEXT NOT NULL,
    candidate TEXT,
    variant TEXT,
    origin TEXT,
    outcome TEXT NOT NULL,          -- pass, fail, other or error
    trouble TEXT NOT NULL,          -- none, skip or lost
    signature TEXT,
    note TEXT,
    score REAL,
    seconds REAL NOT NULL,
    host TEXT,
    log TEXT,
    ended REAL NOT NULL DEFAULT ((julianday('now') - 2440587.5) * 86400)
) STRICT;
CREATE INDEX runs_by_question ON runs (session, question);

-- What a person reported.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions,
    question TEXT NOT NULL,
    point TEXT NOT NULL,
    candidate TEXT,
    kind TEXT NOT NULL,             -- runs, good, bad or skip
    passes INTEGER NOT NULL,
    failures INTEGER NOT NULL,
    host TEXT,
    batch INTEGER NOT NULL,
    ended REAL NOT NULL DEFAULT ((julianday('now') - 2440587.5) * 86400)
) STRICT;

-- Work under way. The id names the job's folder.
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session INTEGER NOT NULL REFERENCES sessions,
    question TEXT NOT NULL,
    point TEXT NOT NULL,
    detail TEXT NOT NULL            -- JSON
) STRICT;

CREATE TABLE memory (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL             -- JSON
) STRICT;
