-- Each belief with its best quotes, and how the link is known.
-- $path = ''   only files whose path starts with this
-- $quotes = 1  how many quotes for each belief
SELECT b.path, b.line, b.text AS belief, t.method, t.score, q.speaker, q.ts,
       -- A long quote is cut before its last word and number, since half a secret would not be masked.
       CASE WHEN length(q.text) <= 400 THEN q.text
            ELSE regexp_replace(left(q.text, 400), '[\s\d-]*[!-~]*$', '') || '…' END AS quote,
       t.certainty
FROM beliefs b
LEFT JOIN (FROM traces WHERE rank <= $quotes) t ON t.memory_id = b.id
LEFT JOIN quotes q ON q.id = t.quote_id
WHERE b.state IN ('live', 'pending') AND starts_with(b.path, $path)
ORDER BY b.path, b.line, b.id, t.rank
