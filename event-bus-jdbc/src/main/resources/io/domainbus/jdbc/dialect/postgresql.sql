-- id
BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY
-- uuid
UUID
-- bytes
BYTEA
-- bytewise
COLLATE "C"
-- now
CAST(date_part('epoch', statement_timestamp()) * 1000 AS BIGINT)
-- secondsAsTime
CASE WHEN abs($) < 200000000000 THEN to_timestamp($) END
-- bytesAsText
{prefix}as_text($)
-- beforeViews
CREATE OR REPLACE FUNCTION {prefix}as_text(data BYTEA) RETURNS TEXT LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN convert_from(data, 'UTF8');
EXCEPTION WHEN data_exception THEN
    RETURN encode(data, 'escape');
END $$;

-- currentSchema
SELECT current_schema()
-- schemaOfTable
SELECT nspname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace WHERE pg_class.oid = to_regclass(?)
-- schemaExists
SELECT 1 FROM pg_namespace WHERE nspname = ?
-- tableExists
SELECT 1 FROM pg_tables WHERE tablename = ? AND schemaname = ?
-- keepRow
FOR KEY SHARE
-- awaitFenced
AND EXISTS (SELECT FROM {prefix}subscriptions AS same WHERE same.name_key = {prefix}subscriptions.name_key FOR UPDATE)
-- conflicts: under a pool whose level is REPEATABLE READ or SERIALIZABLE, and deadlocks.
40001 40P01
-- checkedCommit: after a caught error a bare commit would return normally, having saved nothing.
SELECT 1; COMMIT
-- limitStatements
SELECT set_config('statement_timeout', ?, true)
-- transactionId
CAST(CAST(pg_current_xact_id() AS xid) AS TEXT)
-- transactionIsOpen
SELECT 1 FROM pg_locks WHERE locktype = 'transactionid' AND granted AND CAST(transactionid AS TEXT) = ?
-- incarnation
CAST(date_part('epoch', pg_postmaster_start_time()) AS BIGINT) + CAST(tableoid AS BIGINT)
-- beforeRows
SELECT ?, ?, * FROM (VALUES
-- afterRows
) AS given
-- sharingRow
(?, ?, ?, ?)
-- byIndex: a queue's statistics are always stale, and a plan made while it was empty would scan a whole backlog.
SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
       set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true);
-- sequence: it need not wait for the disk, since a crash only puts the rows back into the outbox.
{byIndex}
WITH locked AS (
    SELECT position, set_config('synchronous_commit', 'off', true) FROM {prefix}head WHERE id = 1 FOR UPDATE
), moved AS (
    DELETE FROM {prefix}outbox
    WHERE id = ANY (ARRAY(SELECT id FROM {prefix}outbox WHERE EXISTS (SELECT FROM locked) ORDER BY id LIMIT ?))
    RETURNING *
), logged AS (
    INSERT INTO {prefix}log (position, stamp, logged_at, size, {eventColumns})
    SELECT (SELECT position FROM locked) + row_number() OVER (ORDER BY id), ?, {now}, {eventSize}, {eventColumns} FROM moved
    RETURNING position
)
UPDATE {prefix}head SET position = (SELECT max(position) FROM logged) WHERE id = 1 AND EXISTS (SELECT FROM logged)
RETURNING position, (SELECT count(*) FROM logged)
