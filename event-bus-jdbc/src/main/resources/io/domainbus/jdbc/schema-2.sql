-- Domainbus schema, version 2.
-- A letter's headers are stored as name=value&name=value, each part URL-encoded.
-- retryable is 0 if only an operator redrives the letter, and null in letters that version 1 wrote.

INSERT INTO {prefix}schema_version VALUES (2);

ALTER TABLE {prefix}dead_letters ADD COLUMN headers TEXT NOT NULL DEFAULT '';
ALTER TABLE {prefix}dead_letters ADD COLUMN retryable INTEGER;
