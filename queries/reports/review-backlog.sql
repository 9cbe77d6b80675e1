-- What waits for review, by check and severity, and since when.
SELECT rule, severity, count(*) FILTER (status = 'open') AS open, count(*) FILTER (status = 'confirmed') AS confirmed,
       count(*) FILTER (status = 'snoozed') AS snoozed, min(first_seen)::DATE AS oldest
FROM findings WHERE status IN ('open', 'confirmed', 'snoozed')
GROUP BY rule, severity ORDER BY list_position(['high', 'medium', 'low'], severity), open DESC, rule
