-- For each day on which a check ran: findings above low that were new, resolved, and unresolved at its end.
SELECT day,
       count(f.id) FILTER (first_seen::DATE = day) AS new,
       count(f.id) FILTER (resolved::DATE = day) AS resolved,
       count(f.id) FILTER (resolved IS NULL OR resolved::DATE > day) AS unresolved
FROM (SELECT DISTINCT started::DATE AS day FROM runs)
LEFT JOIN findings f ON first_seen::DATE <= day AND severity <> 'low'
GROUP BY day ORDER BY day
