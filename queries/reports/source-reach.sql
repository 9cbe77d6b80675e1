-- The reach of a source: every memory that rests on its words, through any number of links.
-- $source = 'outsider'  a speaker's name, id or kind, a session, a quote's id, or part of a page's address
WITH said AS (
    FROM quotes
    WHERE lower($source) IN (lower(speaker), lower(sender_id), speaker_kind, lower(session))
       OR (starts_with($source, 'q-') AND starts_with(id, $source))
       OR (speaker_kind = 'outsider' AND kind = 'result' AND contains(lower(target), lower($source)))
)
-- `rank` 1 means that the source is the memory's best evidence. An inferred link is a guess.
SELECT m.id, m.path, m.line, m.autoloaded, said.speaker, t.method, t.score, t.rank, m.text, t.certainty
FROM said
JOIN traces t ON t.quote_id = said.id
JOIN memories m ON m.id = t.memory_id
WHERE m.state IN ('live', 'pending') AND $source <> ''
QUALIFY row_number() OVER (PARTITION BY m.id ORDER BY t.rank) = 1
ORDER BY m.autoloaded DESC, t.rank, m.path, m.line, m.id
