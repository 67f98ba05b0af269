-- A new alert counts only the recent ones of its own rule, severity and source.
CREATE INDEX audience_by_storm_key ON audience (storm_key, first_at) WHERE storm_key IS NOT NULL;
