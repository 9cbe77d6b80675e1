-- The workspace in one row: its size, how much is traced, and what waits for review.
-- $path = ''  count only the memories of files whose path starts with this
WITH best AS (FROM traces WHERE rank = 1)
SELECT (SELECT count(*) FROM quotes) AS quotes,
       count(*) FILTER (tier = 1) AS observations,
       count(*) FILTER (tier = 2) AS beliefs,
       count(quote_id) AS traced,
       -- Of the traced: those whose quote was found by search, which is a guess.
       count(*) FILTER (method = 'inferred') AS guessed,
       count(*) FILTER (state = 'pending') AS pending_corrections,
       (SELECT count(*) FROM findings WHERE status IN ('open', 'confirmed') AND severity <> 'low') AS to_review,
       (SELECT count(*) FROM sources WHERE problem IS NOT NULL) AS files_not_read_whole
FROM memories LEFT JOIN best ON memory_id = id
WHERE state IN ('live', 'pending') AND starts_with(path, $path)
