-- Domainbus schema, version 2.
-- In text, a NUL, half a surrogate pair or U+241B is stored as U+241B and four hex digits.
-- A *_key column holds such text, shortened with a digest if it is too long for an index.
-- occurred_at and attempted_at are epoch seconds. Other times are epoch milliseconds on the database's clock.

CREATE TABLE {ifNew} {prefix}schema_version (
    version INTEGER PRIMARY KEY
) {engine};

CREATE TABLE {ifNew} {prefix}outbox (
    id                {id},
    event_id          {uuid} NOT NULL,
    event_name        {text} NOT NULL,
    aggregate_id      {text} NOT NULL,
    aggregate_version BIGINT NOT NULL,
    occurred_at       BIGINT NOT NULL,
    occurred_nanos    INTEGER NOT NULL,
    correlation_id    {text} NOT NULL,
    causation_id      {text},
    triggered_by      {text},
    data              {bytes} NOT NULL,
    headers           {text} NOT NULL DEFAULT ''
) {engine};

-- Keeps the relays of version 1 from running.
CREATE TABLE {ifNew} {prefix}lease (
    name       {keyText} PRIMARY KEY,
    owner      {text} NOT NULL,
    expires_at BIGINT NOT NULL
) {engine};
INSERT INTO {prefix}lease SELECT 'relay', '', 0 WHERE NOT EXISTS (SELECT 1 FROM {prefix}lease);

-- A letter is redriven once due_at has come, and waits for a person while that is null.
-- retryable is 0 if the retry policy allowed its error no retry, and null in letters that version 1 wrote.
-- error_kind groups like errors. It is empty in a letter that is only parked.
CREATE TABLE {ifNew} {prefix}dead_letters (
    id                {id},
    subscription      {text} NOT NULL,
    subscription_key  {keyText} NOT NULL,
    aggregate_key     {keyText} NOT NULL,
    event_id          {uuid} NOT NULL,
    event_name        {text} NOT NULL,
    aggregate_id      {text} NOT NULL,
    aggregate_version BIGINT NOT NULL,
    occurred_at       BIGINT NOT NULL,
    occurred_nanos    INTEGER NOT NULL,
    correlation_id    {text} NOT NULL,
    causation_id      {text},
    triggered_by      {text},
    data              {bytes} NOT NULL,
    attempted_at      BIGINT NOT NULL,
    attempted_nanos   INTEGER NOT NULL,
    retry_count       INTEGER NOT NULL,
    error_handler     {text},
    error_event       {text},
    error_type        {text},
    error_message     {text},
    error_stack_trace {text},
    headers           {text} NOT NULL DEFAULT '',
    retryable         INTEGER,
    due_at            BIGINT,
    claimed_by        {text},
    claimed_until     BIGINT NOT NULL DEFAULT 0,
    stream            {keyText} NOT NULL DEFAULT '',
    stream_position   BIGINT NOT NULL DEFAULT 0,
    error_kind        {keyText}
) {engine};
CREATE UNIQUE INDEX {ifNew} {name}dead_letters_event ON {prefix}dead_letters (subscription_key, event_id);
CREATE INDEX {ifNew} {name}dead_letters_age ON {prefix}dead_letters (subscription_key, id);
CREATE INDEX {ifNew} {name}dead_letters_aggregate ON {prefix}dead_letters (subscription_key, aggregate_key, id);

CREATE TABLE {ifNew} {prefix}processed (
    subscription_key {keyText} NOT NULL,
    event_id         {uuid} NOT NULL,
    processed_at     BIGINT NOT NULL,
    PRIMARY KEY (subscription_key, event_id)
) {engine};
CREATE INDEX {ifNew} {name}processed_age ON {prefix}processed (processed_at);

-- The sync store. A partition is a collection, one of its partitions, or a single item; its state is JSON.
CREATE TABLE {ifNew} {prefix}sync_partitions (
    id             {id},
    name_key       {keyText} NOT NULL UNIQUE,
    collection     {text} NOT NULL,
    partition_name {text},
    revision       BIGINT NOT NULL,
    event_version  BIGINT NOT NULL,
    size           BIGINT NOT NULL,
    state          {text} NOT NULL
) {engine};

-- long_id is set only if id_key had to be shortened. value is JSON, and null for a tombstone.
CREATE TABLE {ifNew} {prefix}sync_rows (
    partition_id BIGINT NOT NULL,
    id_key       {keyText} {bytewise} NOT NULL,
    long_id      {text},
    update_key   {text} NOT NULL,
    generation   BIGINT NOT NULL,
    {value}      {text},
    PRIMARY KEY (partition_id, id_key)
) {engine} {clustered};

CREATE TABLE {ifNew} {prefix}sync_events (
    partition_id BIGINT NOT NULL,
    version      BIGINT NOT NULL,
    event        {text} NOT NULL,
    PRIMARY KEY (partition_id, version)
) {engine};
