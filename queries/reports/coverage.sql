-- Whose word memory rests on, in all and in what loads every run.
SELECT provenance, count(*) AS memories, round(count(*) / sum(count(*)) OVER (), 3) AS share,
       count(*) FILTER (autoloaded) AS autoloaded
FROM memories WHERE state IN ('live', 'pending')
GROUP BY provenance ORDER BY memories DESC, provenance
