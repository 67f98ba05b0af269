-- The fleet page counts jobs by it.
CREATE INDEX job_by_state ON job (newest_state);
