-- id
INTEGER PRIMARY KEY AUTOINCREMENT
-- key
INTEGER
-- uuid
TEXT
-- bytes
BLOB
-- bytewise
COLLATE BINARY
-- clustered
WITHOUT ROWID
-- now
CAST(unixepoch('subsec') * 1000 AS INTEGER)
-- secondsAsTime
datetime($, 'unixepoch')
-- bytesAsText
CAST($ AS TEXT)
-- tableExists
SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?
-- file
SELECT file FROM pragma_database_list WHERE name = 'main'
-- unfit
SELECT 'An in-memory SQLite database ends with its connection, and would lose every event. Use a file.' WHERE ({file}) = ''
-- begin: the driver believes that a transaction is open whenever auto-commit is off. So each step leaves one open, and between ours it is a deferred one, which holds no lock. Ours take the write lock at once, since one that has read could not wait for it.
COMMIT; BEGIN IMMEDIATE
-- commit
COMMIT; BEGIN
-- rollback: the savepoint opens a transaction if an error has ended ours.
SAVEPOINT ending; ROLLBACK; BEGIN
-- sharingRow
(?1, ?2, ?, ?, ?, ?)
-- addRows: OR FAIL spares a journal for the statement, and we roll back anyway.
INSERT OR FAIL $ {unlessThere}
-- replaceRows
INSERT OR FAIL $ {orReplaceRow}
