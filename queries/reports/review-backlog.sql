-- What waits for review, by check and severity, and since when.
-- $days = 0  only findings that were first seen at least this many days before the last check
SELECT rule, severity,
       count(*) FILTER (status = 'open') AS open,
       count(*) FILTER (status = 'confirmed') AS confirmed,
       count(*) FILTER (status = 'snoozed') AS snoozed,
       min(first_seen)::DATE AS oldest
FROM findings
WHERE status IN ('open', 'confirmed', 'snoozed')
  AND ($days = 0 OR date_diff('day', first_seen, (SELECT max(started) FROM runs)) >= $days)
GROUP BY rule, severity
ORDER BY list_position(['high', 'medium', 'low'], severity), open DESC, rule
