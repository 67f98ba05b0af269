-- Release 0.1.0 knew only the engine's times, so those count as ours.
DROP INDEX run_by_our_start, run_by_end, run_failed_by_end;
UPDATE run SET our_start = coalesce(our_start, started_at), our_end = coalesce(our_end, ended_at)
WHERE our_start IS NULL OR (our_end IS NULL AND ended_at IS NOT NULL);
ALTER TABLE run ALTER our_start SET NOT NULL;
CREATE INDEX run_by_our_start ON run (job, our_start, id);

-- For reports. A run's row is wide, so the first holds all that a report needs of a run that did not fail.
CREATE INDEX run_by_end ON run (our_end) INCLUDE (our_start, id, job, cluster, state, ran, restarts);
CREATE INDEX run_failed_by_end ON run (our_end) WHERE state IN ('FAILED', 'LOST');

-- It kept no history of a run's flow or backlog.
UPDATE run SET health = health || '{"flowHistory": {}}' WHERE health -> 'flowHistory' IS NULL AND health IS NOT NULL;
UPDATE run SET health = jsonb_set(health, '{strain,backlog}', '{"points": []}')
WHERE jsonb_typeof(health -> 'strain') = 'object' AND health #> '{strain,backlog}' IS NULL;

UPDATE cluster SET reachability = '{"outages": [], "upSince": "1970-01-01T00:00:00Z"}' WHERE reachability IS NULL;
ALTER TABLE cluster ALTER reachability SET NOT NULL;

UPDATE alert SET labels = '{"source": "", "jobs": [], "user": "", "queue": "", "tags": []}' WHERE labels IS NULL;
ALTER TABLE alert ALTER labels SET NOT NULL;
