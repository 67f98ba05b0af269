-- lz4 is several times faster than the default. It needs PostgreSQL 14, built with it.
DO $$
BEGIN
    EXECUTE 'ALTER TABLE run ALTER cause SET COMPRESSION lz4, ALTER vitals SET COMPRESSION lz4, ALTER health SET COMPRESSION lz4';
    EXECUTE 'ALTER TABLE delivery ALTER payload SET COMPRESSION lz4';
EXCEPTION WHEN feature_not_supported OR syntax_error THEN
    NULL;
END $$;
