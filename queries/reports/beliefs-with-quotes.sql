-- Each belief with its best quote, and how the link is known.
SELECT b.path, b.line, b.text AS belief, t.method, t.score, q.speaker, q.ts, left(q.text, 300) AS quote
FROM beliefs b
LEFT JOIN traces t ON t.memory_id = b.id AND t.rank = 1
LEFT JOIN quotes q ON q.id = t.quote_id
WHERE b.state IN ('live', 'pending')
ORDER BY b.path, b.line
