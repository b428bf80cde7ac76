-- Domainbus schema, from version 1 to version 2.

INSERT INTO {prefix}schema_version VALUES (2);

ALTER TABLE {prefix}outbox ADD COLUMN headers TEXT NOT NULL DEFAULT '';

ALTER TABLE {prefix}dead_letters ADD COLUMN headers TEXT NOT NULL DEFAULT '';
ALTER TABLE {prefix}dead_letters ADD COLUMN retryable INTEGER;
ALTER TABLE {prefix}dead_letters ADD COLUMN due_at BIGINT;
ALTER TABLE {prefix}dead_letters ADD COLUMN claimed_by TEXT;
ALTER TABLE {prefix}dead_letters ADD COLUMN claimed_until BIGINT NOT NULL DEFAULT 0;
ALTER TABLE {prefix}dead_letters ADD COLUMN stream TEXT NOT NULL DEFAULT '';
ALTER TABLE {prefix}dead_letters ADD COLUMN stream_position BIGINT NOT NULL DEFAULT 0;
ALTER TABLE {prefix}dead_letters ADD COLUMN error_kind TEXT;
UPDATE {prefix}dead_letters SET error_kind = coalesce(substr(error_type, 1, 200), '');
UPDATE {prefix}dead_letters SET due_at = {now} WHERE error_type IS NOT NULL AND retry_count > 0;

DROP TABLE {prefix}letter_locks;
DROP TABLE {prefix}requests;
