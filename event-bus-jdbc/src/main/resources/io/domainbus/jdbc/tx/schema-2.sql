-- Headers are stored as name=value&name=value, and lists of names as name&name, each part URL-encoded.
-- The views at the end show times and payloads as people read them.

-- Committed events, numbered without gaps. Rows that were numbered together share a random stamp.
CREATE TABLE {ifNew} {prefix}log (
    position          {key} PRIMARY KEY,
    stamp             BIGINT NOT NULL,
    logged_at         BIGINT NOT NULL,
    size              BIGINT NOT NULL,
    event_id          {uuid} NOT NULL,
    event_name        {text} NOT NULL,
    aggregate_id      {text} NOT NULL,
    aggregate_version BIGINT NOT NULL,
    occurred_at       BIGINT NOT NULL,
    occurred_nanos    INTEGER NOT NULL,
    correlation_id    {text} NOT NULL,
    causation_id      {text},
    triggered_by      {text},
    headers           {text} NOT NULL,
    data              {bytes} NOT NULL
) {engine};

-- One row. The log holds the positions after trimmed, up to position.
-- declared changes with the declarations, and released when a subscription may want another holder.
CREATE TABLE {ifNew} {prefix}head (
    id        INTEGER PRIMARY KEY,
    position  BIGINT NOT NULL,
    trimmed   BIGINT NOT NULL,
    declared  BIGINT NOT NULL,
    released  BIGINT NOT NULL,
    tended_at BIGINT NOT NULL
) {engine};
INSERT INTO {prefix}head (id, position, trimmed, declared, released, tended_at)
SELECT 1, 0, 0, 0, 0, 0 WHERE NOT EXISTS (SELECT 1 FROM {prefix}head);

-- When every subscription had passed a position.
CREATE TABLE {ifNew} {prefix}passed (
    position  BIGINT PRIMARY KEY,
    passed_at BIGINT NOT NULL
) {engine};

-- Each running relay. Its row is the lease of all the subscriptions that it holds.
CREATE TABLE {ifNew} {prefix}instances (
    id         {keyText} PRIMARY KEY,
    expires_at BIGINT NOT NULL,
    knows      {text} NOT NULL
) {engine};

-- Which event names each instance's version of a subscription takes.
CREATE TABLE {ifNew} {prefix}declarations (
    instance {keyText} NOT NULL,
    name_key {keyText} NOT NULL,
    formerly {text} NOT NULL,
    takes    {text} NOT NULL,
    PRIMARY KEY (name_key, instance)
) {engine};

-- A subscription has finished every event up to position, except from each position in unfinished on, for that event's
-- aggregate; a plus leaves out the event itself. tenure changes with the holder, and saves rises while it holds.
CREATE TABLE {ifNew} {prefix}subscriptions (
    name_key      {keyText} PRIMARY KEY,
    name          {text} NOT NULL,
    former_name   {text},
    position      BIGINT NOT NULL,
    unfinished    {text} NOT NULL,
    replay_after  BIGINT,
    missed        BIGINT NOT NULL,
    holder        {keyText},
    heir          {text},
    tenure        BIGINT NOT NULL,
    saves         BIGINT NOT NULL,
    seen_at       BIGINT NOT NULL,
    absent_millis BIGINT NOT NULL
) {engine};

CREATE INDEX {ifNew} {name}dead_letters_due ON {prefix}dead_letters (subscription_key, due_at);
CREATE INDEX {ifNew} {name}dead_letters_order ON {prefix}dead_letters (subscription_key, aggregate_key, stream, stream_position, id);
CREATE INDEX {ifNew} {name}dead_letters_kind ON {prefix}dead_letters (subscription_key, error_kind, id);

{beforeViews}
CREATE VIEW {ifNew} {prefix}log_view AS
SELECT position, {secondsAsTime occurred_at} AS occurred, event_name, aggregate_id, aggregate_version, event_id,
       correlation_id, headers, {bytesAsText data} AS payload
FROM {prefix}log;

CREATE VIEW {ifNew} {prefix}outbox_view AS
SELECT id, {secondsAsTime occurred_at} AS occurred, event_name, aggregate_id, aggregate_version, event_id,
       correlation_id, headers, {bytesAsText data} AS payload
FROM {prefix}outbox;

CREATE VIEW {ifNew} {prefix}dead_letters_view AS
SELECT id, subscription, aggregate_id, event_name, event_id, {secondsAsTime occurred_at} AS occurred,
       {secondsAsTime attempted_at} AS attempted, {secondsAsTime due_at / 1000} AS due, retry_count, error_type,
       error_message, correlation_id, headers, {bytesAsText data} AS payload
FROM {prefix}dead_letters;
