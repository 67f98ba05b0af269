-- What a live run's checkpoints and flow readings have changed since its row was last written whole.
ALTER TABLE run ADD COLUMN latest text;

-- A live run's row stays uncompressed, or a small change would alter many of its bytes.
ALTER TABLE run ALTER latest SET STORAGE PLAIN, SET (toast_tuple_target = 4080);

-- A row is logged whole if it moves to another page. With a third of each page free, its next version always fits beside it.
ALTER TABLE run SET (fillfactor = 65);
