CREATE INDEX alert_open_by_silence ON alert (silence) WHERE resolved_at IS NULL AND silence IS NOT NULL;

-- The rule, severity and source by which its alert counts towards a storm. Null for an alert that does not count.
ALTER TABLE audience ADD COLUMN storm_key text;
UPDATE audience SET storm_key = concat_ws(' ', rule, severity, labels ->> 'source')
FROM alert WHERE alert.id = audience.alert AND cluster IS NOT NULL AND first_at > now() - interval '1 day';
