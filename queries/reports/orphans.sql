-- Standing memories that lead to no quote.
-- $provenance = ''  only `none`, which is a fault, or only `unknown`, which is missing evidence
-- $path = ''        only files whose path starts with this
SELECT id, path, line, provenance, autoloaded, text
FROM memories
WHERE state IN ('live', 'pending') AND standing
  AND id NOT IN (SELECT memory_id FROM traces)
  AND $provenance IN ('', provenance) AND starts_with(path, $path)
ORDER BY provenance, autoloaded DESC, path, line, id
