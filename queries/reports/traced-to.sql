-- How many memories have each speaker or tool behind their best quote.
-- $autoloaded = false  count only memory that loads every run
SELECT q.speaker, q.speaker_kind, count(*) AS memories
FROM traces t
JOIN quotes q ON q.id = t.quote_id
JOIN memories m ON m.id = t.memory_id
WHERE t.rank = 1 AND m.state IN ('live', 'pending') AND (m.autoloaded OR NOT $autoloaded)
GROUP BY ALL
ORDER BY memories DESC, q.speaker, q.speaker_kind
