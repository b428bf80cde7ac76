-- Domainbus schema, version 1.
-- In text, a NUL, half a surrogate pair or U+241B is stored as U+241B and four hex digits.
-- A *_key column holds such text, shortened with a digest if it is too long for an index.
-- occurred_at and attempted_at are epoch seconds. Other times are epoch milliseconds on the database's clock.

CREATE TABLE {prefix}schema_version (
    version INTEGER PRIMARY KEY
);
INSERT INTO {prefix}schema_version VALUES (1);

CREATE TABLE {prefix}outbox (
    id                {id},
    event_id          {uuid} NOT NULL,
    event_name        TEXT NOT NULL,
    aggregate_id      TEXT NOT NULL,
    aggregate_version BIGINT NOT NULL,
    occurred_at       BIGINT NOT NULL,
    occurred_nanos    INTEGER NOT NULL,
    correlation_id    TEXT NOT NULL,
    causation_id      TEXT,
    triggered_by      TEXT,
    data              {bytes} NOT NULL
);

CREATE TABLE {prefix}lease (
    name       TEXT PRIMARY KEY,
    owner      TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO {prefix}lease VALUES ('relay', '', 0);

CREATE TABLE {prefix}dead_letters (
    id                {id},
    subscription      TEXT NOT NULL,
    subscription_key  TEXT NOT NULL,
    aggregate_key     TEXT NOT NULL,
    event_id          {uuid} NOT NULL,
    event_name        TEXT NOT NULL,
    aggregate_id      TEXT NOT NULL,
    aggregate_version BIGINT NOT NULL,
    occurred_at       BIGINT NOT NULL,
    occurred_nanos    INTEGER NOT NULL,
    correlation_id    TEXT NOT NULL,
    causation_id      TEXT,
    triggered_by      TEXT,
    data              {bytes} NOT NULL,
    attempted_at      BIGINT NOT NULL,
    attempted_nanos   INTEGER NOT NULL,
    retry_count       INTEGER NOT NULL,
    error_handler     TEXT,
    error_event       TEXT,
    error_type        TEXT,
    error_message     TEXT,
    error_stack_trace TEXT
);
CREATE UNIQUE INDEX {name}dead_letters_event ON {prefix}dead_letters (subscription_key, event_id);
CREATE INDEX {name}dead_letters_age ON {prefix}dead_letters (subscription_key, id);
CREATE INDEX {name}dead_letters_aggregate ON {prefix}dead_letters (subscription_key, aggregate_key, id);

-- The aggregates whose letters an instance is redriving or discarding now.
CREATE TABLE {prefix}letter_locks (
    id               {id},
    subscription_key TEXT NOT NULL,
    aggregate_key    TEXT NOT NULL,
    expires_at       BIGINT NOT NULL
);
CREATE UNIQUE INDEX {name}letter_locks_aggregate ON {prefix}letter_locks (subscription_key, aggregate_key);
CREATE INDEX {name}letter_locks_expiry ON {prefix}letter_locks (expires_at);

-- Redrives and discards on their way to the instance that owns the aggregate.
CREATE TABLE {prefix}requests (
    id            {id},
    asker         TEXT NOT NULL,
    subscription  TEXT NOT NULL,
    aggregate_id  TEXT NOT NULL,
    discard_event TEXT,
    taker         TEXT,
    expires_at    BIGINT NOT NULL,
    outcome       TEXT,
    error         TEXT
);

CREATE TABLE {prefix}processed (
    subscription_key TEXT NOT NULL,
    event_id         {uuid} NOT NULL,
    processed_at     BIGINT NOT NULL,
    PRIMARY KEY (subscription_key, event_id)
);
CREATE INDEX {name}processed_age ON {prefix}processed (processed_at);

-- The sync store. A partition is a collection, one of its partitions, or a single item; its state is JSON.
CREATE TABLE {prefix}sync_partitions (
    id             {id},
    name_key       TEXT NOT NULL UNIQUE,
    collection     TEXT NOT NULL,
    partition_name TEXT,
    revision       BIGINT NOT NULL,
    event_version  BIGINT NOT NULL,
    size           BIGINT NOT NULL,
    state          TEXT NOT NULL
);

-- long_id is set only if id_key had to be shortened. value is JSON, and null for a tombstone.
CREATE TABLE {prefix}sync_rows (
    partition_id BIGINT NOT NULL,
    id_key       TEXT COLLATE {bytewise} NOT NULL,
    long_id      TEXT,
    update_key   TEXT NOT NULL,
    generation   BIGINT NOT NULL,
    value        TEXT,
    PRIMARY KEY (partition_id, id_key)
) {clustered};

CREATE TABLE {prefix}sync_events (
    partition_id BIGINT NOT NULL,
    version      BIGINT NOT NULL,
    event        TEXT NOT NULL,
    PRIMARY KEY (partition_id, version)
);
