-- key: the type of a primary key that we number ourselves.
BIGINT
-- clustered: ends the definition of a table whose rows are best kept in the order of their key.
-- beforeViews: statements that the views need.
-- currentSchema: empty if the database has no schemas.
-- file: gives the path of a database that lives in a file and has one writer at a time.
-- keepRow: ends a query, so that its rows cannot be deleted before the transaction ends.
-- begin: these three take the place of the driver's own.
-- commit
-- rollback
-- checkedCommit: commits, or fails if an error has ended the transaction.
-- limitStatements: cancels each later statement of the transaction that takes so many milliseconds.
-- transactionId: names the transaction for transactionIsOpen, or is null.
NULL
-- incarnation: on the head row, a number that changes when the database may have gone back.
0
-- byIndex: a query that tunes the statement after it.
-- sequence: moves so many rows from the outbox to the log, under a stamp, and returns the last position and their count. Without it, that takes several statements.
-- eventColumns
event_id, event_name, aggregate_id, aggregate_version, occurred_at, occurred_nanos, correlation_id, causation_id, triggered_by, data, headers
-- eventSize
octet_length(data) + octet_length(aggregate_id) + octet_length(correlation_id) + octet_length(headers)
    + coalesce(octet_length(causation_id), 0) + coalesce(octet_length(triggered_by), 0)
