-- key: the type of a primary key that we number ourselves.
BIGINT
-- text: the type of text of any length, which compares equal only if it is the same.
TEXT
-- keyText: the same for what StoredText.key returns, of which an index takes three.
{text}
-- bytewise: follows that type, so that it sorts by code.
-- value: the column of that name.
value
-- quote: stands around a name that is taken as it is.
"
-- textParameter: a parameter whose type the statement does not show.
?
-- uuidBinding: object or text.
object
-- engine: ends the definition of every table.
-- clustered: ends the definition of a table whose rows are best kept in the order of their key.
-- ifNew: where definitions commit by themselves, lets each be repeated.
-- beforeViews: statements that the views need.
-- currentSchema: empty if the database has no schemas.
-- schemaOfTable: where a search path finds a table.
-- unfit: gives a reason for each setting that the stores cannot work under.
-- countsFoundRows: an update of one row that changes nothing, where a driver can be told not to count that.
-- file: gives the path of a database that lives in a file and has one writer at a time.
-- keepRow: ends a query, so that its rows cannot be deleted before the transaction ends.
-- awaitFenced: ends an update of a subscription, so that it waits for those who keep the row, where it would not anyway.
-- begin: these three take the place of the driver's own.
-- commit
-- rollback
-- ownIsolation: comes before each of our own transactions, and each write that commits by itself.
-- conflicts: the SQL states or error codes after which our own work is tried again.
-- rollsBack: those after which the transaction is gone, and the next statement would silently begin another.
-- duplicateKey: those of a key that is taken.
23505
-- races: those after which a mark is claimed again.
{conflicts} {duplicateKey}
-- checkedCommit: commits, or fails if an error has ended the transaction.
-- limitStatements: cancels each later statement of the transaction that takes so many milliseconds.
-- transactionId: names the transaction for transactionIsOpen, or is empty.
''
-- incarnation: on the head row, a number that changes when the database may have gone back.
0
-- byIndex: a query that tunes the statement after it.
-- sequence: moves so many rows from the outbox to the log, under a stamp, and returns the last position and their count. Without it, that takes several statements.
-- pageEnd: of the log's rows after one position and up to another, the last that starts within so many bytes.
SELECT max(position) FROM (
    SELECT position, sum(size) OVER (ORDER BY position ROWS UNBOUNDED PRECEDING) - size AS bytes_before
    FROM {prefix}log WHERE position > ? AND position <= ?) AS sized
WHERE bytes_before < ?
-- page: follows FROM. The log's rows after a position, up to the pageEnd.
{prefix}log WHERE position > ? AND position <= ({pageEnd})
-- marksWithIds: follows FROM, and takes more conditions.
{prefix}processed WHERE event_id IN ($)
-- idRow: one of the rows of claimMarks.
(CAST(? AS {uuid}))
-- claimMarks: sets a subscription's marks of some events, where they are missing or older than the last parameter. For each that it has set, it returns the event's id, the transactionId and the incarnation. Any other row has a null for the transactionId.
INSERT INTO {prefix}processed AS mark (subscription_key, event_id, processed_at)
SELECT ?, column1, (SELECT {now}) FROM (VALUES $) AS given WHERE true
ON CONFLICT (subscription_key, event_id) DO UPDATE SET processed_at = excluded.processed_at
WHERE mark.processed_at < excluded.processed_at - ? RETURNING event_id, (SELECT {transactionId}), (SELECT {incarnation} FROM {prefix}head)
-- sweepMarks: removes so many marks that are older than $ milliseconds.
DELETE FROM {prefix}processed WHERE processed_at < {now} - $ AND (subscription_key, event_id) IN (
    SELECT subscription_key, event_id FROM {prefix}processed WHERE processed_at < {now} - $ ORDER BY processed_at LIMIT ?)
-- forgetMarks: of the events after one position and up to another, removes a subscription's marks.
DELETE FROM {prefix}processed
WHERE event_id IN (SELECT event_id FROM {prefix}log WHERE position > ? AND position <= ?) AND subscription_key = ?
-- returningId: ends a statement that writes one row.
RETURNING id
-- unlessThere: ends an insert, which then passes over a key that is taken.
ON CONFLICT DO NOTHING
-- rowsWithIds: follows FROM, and takes more conditions.
{prefix}sync_rows WHERE id_key IN ($)
-- removeRows: those with some ids, of a partition.
DELETE FROM {rowsWithIds $} AND partition_id = ?
-- sharingRow: a sync's row, where the statement binds partition and generation once for all.
-- beforeRows
VALUES
-- afterRows
-- addRows: $ runs from INTO to the last row.
INSERT $ {unlessThere}
-- replaceRows
INSERT $ {orReplaceRow}
-- orReplaceRow
ON CONFLICT (partition_id, id_key) DO UPDATE SET generation = excluded.generation, update_key = excluded.update_key, value = excluded.value
-- eventColumns
event_id, event_name, aggregate_id, aggregate_version, occurred_at, occurred_nanos, correlation_id, causation_id, triggered_by, data, headers
-- eventSize
octet_length(data) + octet_length(aggregate_id) + octet_length(correlation_id) + octet_length(headers)
    + coalesce(octet_length(causation_id), 0) + coalesce(octet_length(triggered_by), 0)
