-- Domainbus schema, version 2.
-- Headers are stored as name=value&name=value, and lists of names as name&name, each part URL-encoded.
-- The views at the end show times and payloads as people read them.

INSERT INTO {prefix}schema_version VALUES (2);

ALTER TABLE {prefix}outbox ADD COLUMN headers TEXT NOT NULL DEFAULT '';

-- Committed events, numbered without gaps. Rows that were numbered together share a random stamp.
CREATE TABLE {prefix}log (
    position          {key} PRIMARY KEY,
    stamp             BIGINT NOT NULL,
    logged_at         BIGINT NOT NULL,
    size              BIGINT NOT NULL,
    event_id          {uuid} NOT NULL,
    event_name        TEXT NOT NULL,
    aggregate_id      TEXT NOT NULL,
    aggregate_version BIGINT NOT NULL,
    occurred_at       BIGINT NOT NULL,
    occurred_nanos    INTEGER NOT NULL,
    correlation_id    TEXT NOT NULL,
    causation_id      TEXT,
    triggered_by      TEXT,
    headers           TEXT NOT NULL,
    data              {bytes} NOT NULL
);

-- One row. The log holds the positions after trimmed, up to position.
-- declared changes with the declarations, and released when a subscription may want another holder.
CREATE TABLE {prefix}head (
    id        INTEGER PRIMARY KEY,
    position  BIGINT NOT NULL,
    trimmed   BIGINT NOT NULL,
    declared  BIGINT NOT NULL,
    released  BIGINT NOT NULL,
    tended_at BIGINT NOT NULL
);
INSERT INTO {prefix}head VALUES (1, 0, 0, 0, 0, 0);

-- When every subscription had passed a position.
CREATE TABLE {prefix}passed (
    position  BIGINT PRIMARY KEY,
    passed_at BIGINT NOT NULL
);

-- Each running relay. Its row is the lease of all the subscriptions that it holds.
CREATE TABLE {prefix}instances (
    id         TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL,
    knows      TEXT NOT NULL
);

-- Which event names each instance's version of a subscription takes.
CREATE TABLE {prefix}declarations (
    instance TEXT NOT NULL,
    name_key TEXT NOT NULL,
    formerly TEXT NOT NULL,
    takes    TEXT NOT NULL,
    PRIMARY KEY (name_key, instance)
);

-- A subscription has finished every event up to position, except from each position in unfinished on, for that event's
-- aggregate; a plus leaves out the event itself. tenure changes with the holder, and saves rises while it holds.
CREATE TABLE {prefix}subscriptions (
    name_key      TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    former_name   TEXT,
    position      BIGINT NOT NULL,
    unfinished    TEXT NOT NULL,
    replay_after  BIGINT,
    missed        BIGINT NOT NULL,
    holder        TEXT,
    heir          TEXT,
    tenure        BIGINT NOT NULL,
    saves         BIGINT NOT NULL,
    seen_at       BIGINT NOT NULL,
    absent_millis BIGINT NOT NULL
);

-- A letter is redriven once due_at has come, and waits for a person while that is null.
-- retryable is 0 if the retry policy allowed its error no retry, and null in letters that version 1 wrote.
ALTER TABLE {prefix}dead_letters ADD COLUMN headers TEXT NOT NULL DEFAULT '';
ALTER TABLE {prefix}dead_letters ADD COLUMN retryable INTEGER;
ALTER TABLE {prefix}dead_letters ADD COLUMN due_at BIGINT;
ALTER TABLE {prefix}dead_letters ADD COLUMN claimed_by TEXT;
ALTER TABLE {prefix}dead_letters ADD COLUMN claimed_until BIGINT NOT NULL DEFAULT 0;
ALTER TABLE {prefix}dead_letters ADD COLUMN stream TEXT NOT NULL DEFAULT '';
ALTER TABLE {prefix}dead_letters ADD COLUMN stream_position BIGINT NOT NULL DEFAULT 0;
CREATE INDEX {name}dead_letters_due ON {prefix}dead_letters (subscription_key, due_at);
CREATE INDEX {name}dead_letters_order ON {prefix}dead_letters (subscription_key, aggregate_key, stream, stream_position, id);
UPDATE {prefix}dead_letters SET due_at = {now} WHERE error_type IS NOT NULL AND retry_count > 0;

DROP TABLE {prefix}letter_locks;
DROP TABLE {prefix}requests;

{beforeViews}
CREATE VIEW {prefix}log_view AS
SELECT position, {secondsAsTime occurred_at} AS occurred, event_name, aggregate_id, aggregate_version, event_id,
       correlation_id, headers, {bytesAsText data} AS payload
FROM {prefix}log;

CREATE VIEW {prefix}outbox_view AS
SELECT id, {secondsAsTime occurred_at} AS occurred, event_name, aggregate_id, aggregate_version, event_id,
       correlation_id, headers, {bytesAsText data} AS payload
FROM {prefix}outbox;

CREATE VIEW {prefix}dead_letters_view AS
SELECT id, subscription, aggregate_id, event_name, event_id, {secondsAsTime occurred_at} AS occurred,
       {secondsAsTime attempted_at} AS attempted, {secondsAsTime due_at / 1000} AS due, retry_count, error_type,
       error_message, correlation_id, headers, {bytesAsText data} AS payload
FROM {prefix}dead_letters;
