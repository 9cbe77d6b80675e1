-- Beliefs that are due to be looked at again, and why.
-- $days = 0  also list the standing beliefs that nobody has validated for this many days; 0 for none
WITH flagged AS (
    SELECT memory_id, string_agg(message, ' ' ORDER BY message) AS message
    FROM findings JOIN finding_memories ON finding_id = id
    WHERE rule = 'stale' AND status IN ('open', 'confirmed')
    GROUP BY memory_id
), aged AS (
    -- A belief that was never validated counts from the day it was written.
    SELECT *, date_diff('day', coalesce(last_validated, ts), (SELECT max_by(as_of, id) FROM runs)) AS days
    FROM beliefs WHERE state IN ('live', 'pending')
)
SELECT id, path, line, days, confidence, current_confidence, text,
       coalesce(message, 'Not validated for ' || days || ' days.') AS why
FROM aged LEFT JOIN flagged ON memory_id = id
WHERE memory_id IS NOT NULL OR (standing AND $days > 0 AND days >= $days)
ORDER BY days DESC NULLS LAST, path, line, id
