-- id
BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY
-- uuid
UUID
-- bytes
VARBINARY
-- text: a plain VARCHAR would follow IGNORECASE.
VARCHAR_CASESENSITIVE
-- value
"VALUE"
-- textParameter
CAST(? AS {text})
-- ifNew
IF NOT EXISTS
-- now
CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000 AS BIGINT)
-- secondsAsTime
CASE WHEN abs($) < 200000000000 THEN DATEADD(MILLISECOND, CAST($ AS BIGINT) * 1000, TIMESTAMP WITH TIME ZONE '1970-01-01 00:00:00Z') END
-- bytesAsText
UTF8TOSTRING($)
-- currentSchema
SELECT CURRENT_SCHEMA
-- schemaExists
SELECT 1 FROM INFORMATION_SCHEMA.SCHEMATA WHERE SCHEMA_NAME = ?
-- tableExists
SELECT 1 FROM INFORMATION_SCHEMA.TABLES WHERE lower(TABLE_NAME) = ? AND TABLE_SCHEMA = ?
-- setting
SELECT 1 FROM INFORMATION_SCHEMA.SETTINGS WHERE upper(SETTING_NAME) = $
-- ownSession
INFORMATION_SCHEMA.SESSIONS WHERE SESSION_ID = SESSION_ID()
-- unfit
SELECT 'This in-memory H2 database ends with its last connection, and would lose every event. Give it a name and keep it open, as in jdbc:h2:mem:app;DB_CLOSE_DELAY=-1'
WHERE DATABASE_PATH() IS NULL
  AND (upper(DATABASE()) = 'UNNAMED' OR NOT EXISTS ({setting 'DB_CLOSE_DELAY'} AND SETTING_VALUE = '-1'))
UNION ALL
SELECT 'H2 writes commits to its file late, so a crash would lose events. Add ;WRITE_DELAY=0 to the URL.'
WHERE DATABASE_PATH() IS NOT NULL AND EXISTS ({setting 'WRITE_DELAY'} AND SETTING_VALUE <> '0')
UNION ALL
SELECT 'H2 closes a plain file when a thread is interrupted, as a handler that times out is. Start the URL with jdbc:h2:async: in place of jdbc:h2:file:'
FROM {ownSession} AND SERVER IS NULL AND NOT REGEXP_LIKE(DATABASE_PATH(), '(async|retry):')
UNION ALL
SELECT 'H2 ' || H2VERSION() || ' does not finish a commit that a crash has cut short, and then hangs on its rows for good. Use H2 2.4.240 for a database in a file.'
WHERE DATABASE_PATH() IS NOT NULL AND H2VERSION() IN ('2.5.250', '2.5.252', '2.6.260')
UNION ALL
SELECT 'Under a COLLATION, H2 takes different ids for the same. Use a database without one.'
WHERE EXISTS ({setting 'COLLATION'} AND SETTING_VALUE <> 'OFF')
UNION ALL
SELECT 'In Oracle mode H2 stores an empty text as null. Use another MODE.' WHERE '' IS NULL
UNION ALL
SELECT 'Under READ UNCOMMITTED, events that are rolled back would be delivered. Give the pool another isolation level.'
FROM {ownSession} AND ISOLATION_LEVEL = 'READ UNCOMMITTED'
-- keepRow
FOR UPDATE
-- conflicts: a deadlock, and a lock that took too long.
40001 HYT00 90131
-- rollsBack
40001
-- page: H2 runs a subquery that has a window again for each row, and the left side of an outer join only once.
(SELECT CAST(? AS BIGINT) AS page_start, ({pageEnd}) AS page_end) AS bounds
LEFT JOIN {prefix}log ON position > page_start AND position <= page_end WHERE position IS NOT NULL
-- marksWithIds: H2 looks a key up by a list of its second column only in a join.
(VALUES $) AS wanted (wanted_id) JOIN {prefix}processed ON event_id = wanted_id
-- claimMarks
SELECT event_id, {transactionId}, {incarnation} FROM FINAL TABLE (
    MERGE INTO {prefix}processed USING (SELECT {textParameter} AS given_key, given_id FROM (VALUES $) AS ids (given_id)) AS given
    ON subscription_key = given_key AND event_id = given_id
    WHEN MATCHED AND processed_at < {now} - ? THEN UPDATE SET processed_at = {now}
    WHEN NOT MATCHED THEN INSERT VALUES (given_key, given_id, {now}))
-- sweepMarks
DELETE FROM {prefix}processed WHERE processed_at < {now} - $ FETCH FIRST ? ROWS ONLY
-- forgetMarks
MERGE INTO {prefix}processed USING (SELECT DISTINCT event_id AS logged FROM {prefix}log WHERE position > ? AND position <= ?) AS events
ON event_id = logged AND subscription_key = ? WHEN MATCHED THEN DELETE
-- rowsWithIds
(VALUES $) AS wanted (wanted_id) JOIN {prefix}sync_rows ON id_key = wanted_id
-- removeRows
MERGE INTO {prefix}sync_rows USING (VALUES $) AS wanted (wanted_id) ON id_key = wanted_id AND partition_id = ? WHEN MATCHED THEN DELETE
-- returningId
-- unlessThere
-- replaceRows
MERGE $
