-- By the job's newest run and the settings. The service fills it at its start.
ALTER TABLE job ADD labels jsonb NOT NULL DEFAULT '{}';

-- A time that is over, in which a run did not work, a cluster did not answer, or no poller had a shard.
CREATE TABLE interruption (
  kind text NOT NULL,
  subject text NOT NULL,
  since timestamptz NOT NULL,
  until timestamptz NOT NULL
);
CREATE INDEX interruption_by_end ON interruption (until);

-- Earlier releases recorded none of those, so a report counts their time as unknown.
INSERT INTO interruption SELECT 'NOT_POLLED', number, 'epoch', coalesce(beat_at, taken_at) FROM shard;

-- For reports. A run's row is wide, so the first holds all that a report needs of a run that did not fail.
CREATE INDEX run_by_end ON run (coalesce(our_end, ended_at))
  INCLUDE (our_end, ended_at, our_start, started_at, id, job, cluster, state, ran, restarts);
CREATE INDEX run_failed_by_end ON run (coalesce(our_end, ended_at)) WHERE state IN ('FAILED', 'LOST');

-- The replicas of this service that do not use the settings file as it is. Each renews its own row.
CREATE TABLE settings_problem (
  replica uuid PRIMARY KEY,
  problem jsonb NOT NULL,
  seen_at timestamptz NOT NULL
);

-- The latest digest of each name to each receiver. due_at is null once it needs no further attempt.
CREATE TABLE digest (
  name text NOT NULL,
  receiver text NOT NULL,
  at timestamptz NOT NULL,
  due_at timestamptz,
  PRIMARY KEY (name, receiver)
);
