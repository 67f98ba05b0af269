-- How many messages each source has queued since it last paused. A receiver gets those with the lowest turn first.
CREATE TABLE turn (
    source text PRIMARY KEY,
    number bigint NOT NULL,
    at     timestamptz NOT NULL
);
ALTER TABLE delivery ADD COLUMN turn bigint NOT NULL DEFAULT 0;
DROP INDEX delivery_due;
CREATE INDEX delivery_due ON delivery (receiver, turn, due_at) WHERE state = 'PENDING';
