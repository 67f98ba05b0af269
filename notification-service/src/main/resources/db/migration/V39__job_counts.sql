-- The sum of a state's rows is the number of jobs whose newest run has that state. Changes only add rows, so that no
-- transaction waits for another. Triggers write them, so that an earlier release keeps them right in a rolling upgrade.
CREATE TABLE job_count (
    state text NOT NULL,
    jobs  bigint NOT NULL
);

CREATE FUNCTION count_jobs() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO job_count SELECT newest_state, count(*) FROM added WHERE newest_state IS NOT NULL GROUP BY 1;
    ELSIF TG_OP = 'DELETE' THEN
        INSERT INTO job_count SELECT newest_state, -count(*) FROM removed WHERE newest_state IS NOT NULL GROUP BY 1;
    ELSE
        INSERT INTO job_count SELECT newest_state, sum(jobs)
        FROM (SELECT newest_state, 1 AS jobs FROM added UNION ALL SELECT newest_state, -1 FROM removed) changed
        WHERE newest_state IS NOT NULL GROUP BY 1 HAVING sum(jobs) <> 0;
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER count_new_jobs AFTER INSERT ON job REFERENCING NEW TABLE AS added EXECUTE FUNCTION count_jobs();
CREATE TRIGGER count_changed_jobs AFTER UPDATE ON job REFERENCING OLD TABLE AS removed NEW TABLE AS added EXECUTE FUNCTION count_jobs();
CREATE TRIGGER count_deleted_jobs AFTER DELETE ON job REFERENCING OLD TABLE AS removed EXECUTE FUNCTION count_jobs();

INSERT INTO job_count SELECT newest_state, count(*) FROM job WHERE newest_state IS NOT NULL GROUP BY 1;
DROP INDEX job_by_state;
