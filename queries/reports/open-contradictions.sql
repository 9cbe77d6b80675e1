-- Conflicts that nobody has settled, with the lines at fault.
-- $severity = 'low'  the least severity: high, medium or low
WITH levels (severity, urgency) AS (VALUES ('high', 3), ('medium', 2), ('low', 1))
SELECT f.id, f.rule, f.severity, f.message, string_agg(m.path || ':' || m.line, ', ' ORDER BY m.path, m.line) AS lines
FROM findings f
JOIN levels USING (severity)
JOIN finding_memories fm ON fm.finding_id = f.id
JOIN memories m ON m.id = fm.memory_id
-- A confirmed conflict is still open: only a change in memory resolves it.
WHERE f.rule IN ('contradiction', 'superseded') AND f.status IN ('open', 'confirmed')
  AND urgency >= CASE $severity WHEN 'high' THEN 3 WHEN 'medium' THEN 2 WHEN 'low' THEN 1
                                ELSE error('severity is high, medium or low') END
GROUP BY f.id, f.rule, f.severity, f.message, f.score, urgency
ORDER BY urgency DESC, f.score DESC, f.id
