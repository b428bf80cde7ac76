-- The same statements serve SQLite and PostgreSQL. Domainbus creates its own tables beside these.

CREATE TABLE IF NOT EXISTS todos (
    id       TEXT PRIMARY KEY,
    title    TEXT NOT NULL,
    status   TEXT NOT NULL,
    version  BIGINT NOT NULL,
    revision BIGINT NOT NULL UNIQUE
);

CREATE TABLE IF NOT EXISTS todo_audit (
    todo_id        TEXT NOT NULL,
    version        BIGINT NOT NULL,
    type           TEXT NOT NULL,
    title          TEXT NOT NULL,
    occurred_at    TEXT NOT NULL,
    correlation_id TEXT NOT NULL,
    PRIMARY KEY (todo_id, version)
);

-- It has a row while the notification service is broken.
CREATE TABLE IF NOT EXISTS todo_outage (
    id INTEGER PRIMARY KEY
);

-- These two have one row each.
CREATE TABLE IF NOT EXISTS todo_list (
    id       INTEGER PRIMARY KEY,
    title    TEXT NOT NULL DEFAULT 'Todos',
    revision BIGINT NOT NULL DEFAULT 0
);
INSERT INTO todo_list (id) VALUES (1) ON CONFLICT DO NOTHING;

CREATE TABLE IF NOT EXISTS todo_statistics (
    id        INTEGER PRIMARY KEY,
    created   BIGINT NOT NULL DEFAULT 0,
    completed BIGINT NOT NULL DEFAULT 0,
    archived  BIGINT NOT NULL DEFAULT 0
);
INSERT INTO todo_statistics (id) VALUES (1) ON CONFLICT DO NOTHING
