-- How many memories have each speaker or tool behind their best quote.
SELECT q.speaker, q.speaker_kind, count(*) AS memories
FROM traces t JOIN quotes q ON q.id = t.quote_id
WHERE t.rank = 1
GROUP BY ALL ORDER BY memories DESC, q.speaker
