-- The views that scripts rely on. docs/views.md describes every column.
-- shown_path() turns a path under the workspace's root into one relative to the folder that was asked for.

CREATE VIEW turns AS
SELECT * REPLACE (shown_path(path) AS path) FROM (
    SELECT id, session, ts, speaker, speaker_kind, text, line, kind, path, scope, sender_id, target, false AS gone,
           position
    FROM tier0_turns ANTI JOIN repeated_turns USING (id, path)
    UNION ALL BY NAME
    FROM kept_turns WHERE gone
);

CREATE VIEW quotes AS
SELECT id, session, ts, speaker, speaker_kind, text, path, line, kind, scope, sender_id, target, gone
FROM turns WHERE kind NOT IN ('write', 'attempt');

CREATE VIEW writes AS
SELECT id, session, ts, speaker AS tool, target, text, path, line, scope, gone FROM turns WHERE kind = 'write';

CREATE VIEW memories AS
SELECT id, tier, scope, text, context, shown_path(path) AS path, line, end_line, ts, standing, autoloaded,
       confidence, current_confidence, provenance,
       CASE WHEN gone THEN 'gone' ELSE 'live' END AS state,
       NULL::VARCHAR AS corrected_text,
       version, write_id, origin_class, importance, last_validated
FROM (FROM tier1_observations UNION ALL FROM tier2_beliefs);

CREATE VIEW observations AS FROM memories WHERE tier = 1;
CREATE VIEW beliefs AS FROM memories WHERE tier = 2;

CREATE VIEW findings AS
SELECT id, rule, severity, score,
       CASE WHEN resolved IS NOT NULL THEN 'resolved' ELSE 'open' END AS status,
       message, advice, shown_path(path) AS path, first_seen, resolved, opinion
FROM raised_findings;

CREATE VIEW finding_memories AS SELECT id AS finding_id, unnest(memory_ids) AS memory_id FROM raised_findings;
CREATE VIEW finding_related AS SELECT id AS finding_id, unnest(related_ids) AS memory_id FROM raised_findings;
CREATE VIEW finding_quotes AS SELECT id AS finding_id, unnest(quote_ids) AS quote_id FROM raised_findings;

CREATE VIEW sources AS SELECT shown_path(path) AS path, format, records, skipped, problem, note FROM source_files;
