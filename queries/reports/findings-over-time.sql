-- For each day on which a check ran: the findings that were new, resolved, and unresolved at its end.
-- $low = false  count low findings too
-- A dismissed finding is unresolved for as long as its memory stays as it is.
SELECT day,
       count(f.id) FILTER (first_seen::DATE = day) AS new,
       count(f.id) FILTER (resolved::DATE = day) AS resolved,
       count(f.id) FILTER (resolved IS NULL OR resolved::DATE > day) AS unresolved
FROM (SELECT DISTINCT started::DATE AS day FROM runs)
LEFT JOIN (FROM findings WHERE $low OR severity <> 'low') f ON first_seen::DATE <= day
GROUP BY day
ORDER BY day
