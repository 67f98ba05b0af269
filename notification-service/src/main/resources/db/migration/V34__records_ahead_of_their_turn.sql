-- By offset, the timestamps of the records that were applied ahead of their turn.
ALTER TABLE position ADD COLUMN ahead jsonb NOT NULL DEFAULT '{"timestamps": {}}';
