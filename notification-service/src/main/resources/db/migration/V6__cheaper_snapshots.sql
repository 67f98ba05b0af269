-- Checking it locked a run's row for every checkpoint, and runs are never deleted.
ALTER TABLE snapshot DROP CONSTRAINT snapshot_run_fkey;
