-- See AlertRecord. Earlier releases read these facts from an alert's subject, or from why it is muted.
ALTER TABLE alert
    ADD is_storm boolean,
    ADD episode text NOT NULL DEFAULT '',
    ADD variant text,
    ADD job uuid,
    ADD grant_name text,
    ADD blind_spots text[] NOT NULL DEFAULT '{}',
    ADD silence uuid;
ALTER TABLE alert_event ADD silence uuid;

UPDATE alert SET silence = CAST(substr(muted, 9, 36) AS uuid) WHERE muted LIKE 'silence %';
UPDATE alert_event SET silence = CAST(substr(detail, 9, 36) AS uuid) WHERE kind IN ('muted', 'unmuted') AND detail LIKE 'silence %';

-- A trigger, so that it also covers the alerts that a replica of 0.2.0 opens during a rolling upgrade.
CREATE FUNCTION read_subject() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.is_storm := NEW.cluster IS NULL AND NEW.subject LIKE 'storm %';
    IF NEW.is_storm THEN
        RETURN NEW;
    ELSIF NEW.rule IN ('job-duplicated', 'job-stopped', 'restored-from-old', 'started-without-state') THEN
        NEW.job := left(NEW.subject, 36);
        NEW.episode := substr(NEW.subject, 38);
    ELSIF NEW.rule <> 'job-lost' AND starts_with(NEW.subject, NEW.runs[1] || '@') THEN
        NEW.episode := substr(NEW.subject, 38);
    ELSIF NEW.rule = 'monitor-blind' THEN
        NEW.blind_spots := string_to_array(NEW.subject, ', ');
    ELSIF NEW.cluster IS NULL AND NEW.subject LIKE 'grant %' THEN
        NEW.grant_name := substr(NEW.subject, 7);
    END IF;
    NEW.variant := CASE
        WHEN NEW.rule = 'cluster-unreachable' AND NEW.subject LIKE '%@flapping since %' THEN 'FLAPPING'
        WHEN NEW.rule = 'jobmanager-failing' AND NEW.subject LIKE '%@crashes@%' THEN 'CRASH_LOOP'
        WHEN NEW.rule = 'no-records' AND NEW.subject LIKE '% backlog' THEN 'BACKLOG'
    END;
    RETURN NEW;
END $$;
CREATE TRIGGER alert_without_facts BEFORE INSERT OR UPDATE OF is_storm ON alert
    FOR EACH ROW WHEN (NEW.is_storm IS NULL) EXECUTE FUNCTION read_subject();
UPDATE alert SET is_storm = NULL;
ALTER TABLE alert ALTER is_storm SET NOT NULL;
