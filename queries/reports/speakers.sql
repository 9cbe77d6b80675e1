-- Strangers and bots, the lowest reputation first, with what they did and how many memories rest on their words.
SELECT speaker, kind, channel, reputation, level, messages, memories,
       (SELECT string_agg(DISTINCT event, ', ' ORDER BY event) FROM speaker_events
        WHERE speaker_id = speakers.id AND event <> 'request') AS events
FROM speakers ORDER BY reputation, signs DESC, speaker, id
