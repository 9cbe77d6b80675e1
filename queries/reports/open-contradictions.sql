-- Conflicts that nobody has settled, with the lines at fault.
SELECT f.id, f.rule, f.severity, f.message, string_agg(m.path || ':' || m.line, ', ' ORDER BY m.path, m.line) AS lines
FROM findings f JOIN finding_memories fm ON fm.finding_id = f.id JOIN memories m ON m.id = fm.memory_id
WHERE f.rule IN ('contradiction', 'superseded') AND f.status IN ('open', 'confirmed')
GROUP BY f.id, f.rule, f.severity, f.message, f.score ORDER BY f.score DESC, f.id
