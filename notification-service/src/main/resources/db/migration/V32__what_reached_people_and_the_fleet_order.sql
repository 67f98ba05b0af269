-- Whether a message about the alert has arrived. Deliveries are deleted sooner than alerts, so the report cannot ask them.
ALTER TABLE audience ADD COLUMN reached boolean NOT NULL DEFAULT true;
UPDATE audience SET reached = false
FROM (SELECT alert, receiver FROM delivery WHERE alert_state = 'FIRING' GROUP BY 1, 2
      HAVING NOT bool_or(state = 'DELIVERED' OR (state = 'PENDING' AND ended_at IS NOT NULL))) unsent
WHERE unsent.alert = coalesce(audience.storm, audience.alert) AND unsent.receiver = audience.receiver;

CREATE INDEX alert_open_by_job ON alert (job) WHERE resolved_at IS NULL AND job IS NOT NULL;

-- The order of the fleet page for jobs without an alert. FleetQueries has the same expression.
CREATE INDEX job_by_rank ON job (
    (CAST(CASE WHEN newest_state = 'RUNNING' THEN 3 WHEN newest_state IN ('FINISHED', 'CANCELED', 'FAILED', 'LOST') THEN 4 ELSE 2 END AS bigint)),
    name COLLATE names, id) WHERE newest_run IS NOT NULL;
