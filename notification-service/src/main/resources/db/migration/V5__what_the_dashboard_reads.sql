-- A job's newest run, with the two facts that the fleet is sorted by.
ALTER TABLE job
    ADD newest_run uuid,
    ADD newest_state text,
    ADD newest_cluster text;
UPDATE job SET (newest_run, newest_state, newest_cluster) = (
    SELECT id, state, cluster FROM run WHERE run.job = job.id ORDER BY started_at DESC, id DESC LIMIT 1);

-- origin is the first path that it was seen restored from. A restart replaces the one in snapshots.
ALTER TABLE run
    ADD origin text,
    ADD archived boolean NOT NULL DEFAULT false;
UPDATE run SET origin = snapshots #>> '{restored,path}' WHERE snapshots #>> '{restored,path}' IS NOT NULL;
UPDATE run SET archived = true WHERE cluster IN (SELECT id FROM cluster WHERE shard = -1);

DROP INDEX run_by_cluster;
CREATE INDEX run_by_cluster ON run (cluster, started_at, id);
CREATE INDEX run_by_state ON run (state, started_at, id);
CREATE INDEX alert_by_run ON alert USING gin (runs) WITH (fastupdate = off);
CREATE INDEX alert_by_rule ON alert (rule, started_at, id);

ALTER TABLE silence ADD ended_by text;
CREATE INDEX alert_firing ON alert (started_at, id) WHERE resolved_at IS NULL AND severity <> 'INFO';
