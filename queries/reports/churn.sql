-- How much each memory file changes: memories added, edited and removed, by period.
-- $period = 'month'  day, week, month, quarter or year
-- $path = ''         only files whose path starts with this
-- Edits and removals are known from the first check on. A change counts towards the file where the memory last stood.
WITH changes AS (
    SELECT memory_id, ts,
           CASE WHEN text IS NULL THEN 'removed'
                WHEN lag(text) OVER (PARTITION BY memory_id ORDER BY version) IS NULL THEN 'added'
                ELSE 'edited' END AS change
    FROM memory_versions
)
SELECT date_trunc($period, c.ts)::DATE AS period, m.path,
       count(*) FILTER (change = 'added') AS added,
       count(*) FILTER (change = 'edited') AS edited,
       count(*) FILTER (change = 'removed') AS removed
FROM changes c JOIN memories m ON m.id = c.memory_id
WHERE starts_with(m.path, $path)
GROUP BY ALL
ORDER BY period, added + edited + removed DESC, m.path
