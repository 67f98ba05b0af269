-- An event about a job that ended before its directory was watched. It alerts nobody, so it lets the others pass.
ALTER TABLE outbox ADD history boolean NOT NULL DEFAULT false;
CREATE INDEX outbox_news ON outbox (number) WHERE NOT history;
