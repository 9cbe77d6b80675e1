-- The workspace in one row: its size, how much is traced, and what waits for review.
SELECT (SELECT count(*) FROM quotes) AS quotes,
       count(*) FILTER (tier = 1) AS observations,
       count(*) FILTER (tier = 2) AS beliefs,
       count(*) FILTER (id IN (SELECT memory_id FROM traces)) AS traced,
       count(*) FILTER (state = 'pending') AS pending_corrections,
       (SELECT count(*) FROM findings WHERE status IN ('open', 'confirmed') AND severity <> 'low') AS to_review,
       (SELECT count(*) FROM sources WHERE problem IS NOT NULL) AS files_not_read_whole
FROM memories WHERE state IN ('live', 'pending')
