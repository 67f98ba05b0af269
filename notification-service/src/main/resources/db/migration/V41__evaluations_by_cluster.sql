-- What is due is evaluated a few clusters at a time.
CREATE INDEX evaluation_by_cluster ON evaluation (cluster);
