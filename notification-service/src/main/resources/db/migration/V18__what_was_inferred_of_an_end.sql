-- Earlier releases knew these facts by their own sentences.
UPDATE run SET cause = cause || '{"inference": "PROBABLY_STOPPED"}'
WHERE cause ->> 'summary' = 'It was healthy until its cluster ended without an outcome. It was probably stopped.';

UPDATE cluster SET ending = ending || '{"vanished": true}' WHERE ending ->> 'diagnostics' IN (
    'Its cluster was deleted from Kubernetes.',
    'The ResourceManager no longer knows the application. It may have restarted without recovery.');

UPDATE run SET cause = cause || '{"inference": "UNEXPLAINED"}'
WHERE cause ->> 'trace' IN (
    'Its cluster was deleted from Kubernetes.',
    'The ResourceManager no longer knows the application. It may have restarted without recovery.')
   OR cause ->> 'summary' = 'Its cluster ended without an outcome. It may have failed, since it was not running steadily.'
   OR starts_with(cause ->> 'summary', 'Its cluster ended without an outcome. It may have failed, since it had not answered for over a minute: ');
