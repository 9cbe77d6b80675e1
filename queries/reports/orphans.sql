-- Standing memories that lead to no quote. Provenance `none` is a fault; `unknown` is only missing evidence.
SELECT id, path, line, provenance, autoloaded, text
FROM memories
WHERE state IN ('live', 'pending') AND standing AND id NOT IN (SELECT memory_id FROM traces)
ORDER BY provenance, autoloaded DESC, path, line
