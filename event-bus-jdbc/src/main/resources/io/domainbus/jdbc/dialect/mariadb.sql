-- id
BIGINT AUTO_INCREMENT PRIMARY KEY
-- uuid: the type UUID refuses some values.
CHAR(36) CHARACTER SET ascii
-- uuidBinding: MySQL's driver would serialise the object.
text
-- bytes
LONGBLOB
-- text
LONGTEXT
-- keyText: an index entry has 3,072 bytes, and counts four for each character of a VARCHAR.
VARBINARY(960)
-- quote
`
-- engine
ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin
-- ifNew
IF NOT EXISTS
-- now: no time zone takes part.
(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)
-- secondsAsTime
CASE WHEN $ BETWEEN -60000000000 AND 200000000000 THEN TIMESTAMP '1970-01-01 00:00:00' + INTERVAL floor($) SECOND END
-- bytesAsText
CONVERT($ USING utf8mb4)
-- currentSchema
SELECT DATABASE()
-- schemaExists
SELECT 1 FROM information_schema.schemata WHERE schema_name = ?
-- tableExists
SELECT 1 FROM information_schema.tables WHERE table_name = ? AND table_schema = ?
-- unfit
SELECT 'The connection would damage 4-byte characters. Let it use the character set utf8mb4.'
WHERE @@character_set_client <> 'utf8mb4' OR @@character_set_connection <> 'utf8mb4' OR @@character_set_results <> 'utf8mb4'
UNION ALL
SELECT 'The stores write under READ COMMITTED, which binlog_format=STATEMENT cannot log. Use MIXED or ROW.'
WHERE @@log_bin AND @@binlog_format = 'STATEMENT'
UNION ALL
SELECT 'The stores cannot run with ORACLE or EMPTY_STRING_IS_NULL in sql_mode.' WHERE @@sql_mode RLIKE 'ORACLE|EMPTY_STRING_IS_NULL'
UNION ALL
SELECT 'With innodb_rollback_on_timeout, half a transaction could commit unnoticed. Turn it off.' WHERE @@innodb_rollback_on_timeout
UNION ALL
SELECT 'Under READ UNCOMMITTED, events that are rolled back would be delivered. Give the pool another isolation level.'
WHERE @@tx_isolation = 'READ-UNCOMMITTED'
-- countsFoundRows
UPDATE {prefix}lease SET name = name
-- keepRow
LOCK IN SHARE MODE
-- ownIsolation: REPEATABLE READ would lock the gaps that others insert into. This lasts for one transaction.
SET TRANSACTION ISOLATION LEVEL READ COMMITTED
-- conflicts: a deadlock, and a row that is newer than the snapshot.
1213 1020
-- rollsBack: the same, and too many locks.
{conflicts} 1206
-- duplicateKey
1062
-- transactionId
CONNECTION_ID()
-- transactionIsOpen
SELECT 1 FROM information_schema.processlist WHERE id = ?
-- incarnation
@@server_id
-- sequence: one statement, so that a frozen process holds no lock. It finds each row by its key, since a scan would wait at one that is not committed.
BEGIN NOT ATOMIC
    DECLARE most INTEGER DEFAULT ?;
    DECLARE new_stamp BIGINT DEFAULT ?;
    DECLARE former_end, moved BIGINT;
    DECLARE ids LONGTEXT;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
    {ownIsolation};
    START TRANSACTION;
    SELECT position INTO former_end FROM {prefix}head WHERE id = 1 FOR UPDATE;
    SET STATEMENT group_concat_max_len = 1048576 FOR
        SELECT JSON_ARRAYAGG(id ORDER BY id), count(*) INTO ids, moved
        FROM (SELECT id FROM {prefix}outbox ORDER BY id LIMIT most) AS waiting;
    INSERT INTO {prefix}log (position, stamp, logged_at, size, {eventColumns})
        SELECT former_end + place, new_stamp, {now}, {eventSize}, {eventColumns} FROM {chosenRows};
    DELETE {prefix}outbox FROM {chosenRows};
    UPDATE {prefix}head SET position = former_end + moved WHERE id = 1;
    COMMIT;
    SELECT former_end + moved, moved;
END
-- chosenRows
JSON_TABLE(ids, '$[*]' COLUMNS (place FOR ORDINALITY, chosen_id BIGINT PATH '$')) AS chosen
        STRAIGHT_JOIN {prefix}outbox FORCE INDEX (PRIMARY) ON id = chosen_id
-- idRow
?
-- eachId: a statement that the server prepares would read each parameter of a VALUES table as empty.
'$[*]' COLUMNS (given_id {uuid} PATH '$')
-- claimMarks: it returns every row, so a mark that stays is kept older than this statement.
INSERT INTO {prefix}processed (subscription_key, event_id, processed_at)
SELECT ?, given_id, {now} FROM JSON_TABLE(JSON_ARRAY($), {eachId}) AS given
ON DUPLICATE KEY UPDATE processed_at = IF(processed_at < {now} - ?, {now}, least(processed_at, {now} - 1))
RETURNING event_id, IF(processed_at = {now}, {transactionId}, NULL), {incarnation}
-- sweepMarks
DELETE FROM {prefix}processed WHERE processed_at < {now} - $ ORDER BY processed_at LIMIT ?
-- forgetMarks
DELETE {prefix}processed FROM {prefix}log STRAIGHT_JOIN {prefix}processed FORCE INDEX (PRIMARY) USING (event_id)
WHERE position > ? AND position <= ? AND subscription_key = ?
-- returningId
-- unlessThere
-- orReplaceRow
ON DUPLICATE KEY UPDATE generation = VALUES(generation), update_key = VALUES(update_key), value = VALUES(value)
