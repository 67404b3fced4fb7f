-- Raised when a draft's text is committed or cleared. `revision` is also raised when its day or question changes.
ALTER TABLE drafts ADD COLUMN generation BIGINT NOT NULL DEFAULT 0;
UPDATE drafts SET generation = revision;

-- By these, a log that has lost or changed a row is known from a sound one.
ALTER TABLE campaigns ADD COLUMN log_length BIGINT NOT NULL DEFAULT 0;
UPDATE campaigns SET log_length = (SELECT COALESCE(MAX(sequence), 0) FROM game_log WHERE campaign_id = campaigns.id);
ALTER TABLE game_log ADD COLUMN checksum BIGINT;
CREATE INDEX game_log_unsealed ON game_log (campaign_id) WHERE checksum IS NULL;
ALTER TABLE snapshots ADD COLUMN checksum BIGINT;

-- Earlier states of a game, from which one day of its record is drawn. They are a cache.
CREATE TABLE checkpoints (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    sequence BIGINT NOT NULL,
    day TEXT NOT NULL,
    revision BIGINT NOT NULL,
    checksum BIGINT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (campaign_id, sequence)
);

CREATE TABLE duties_told (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL REFERENCES users (id),
    duty TEXT NOT NULL,
    PRIMARY KEY (campaign_id, user_id, duty)
);

ALTER TABLE editions ADD COLUMN is_private BIGINT NOT NULL DEFAULT 0;
UPDATE editions SET is_private = 1
WHERE (slug IN (SELECT edition FROM campaigns WHERE is_public = 0)
       OR (slug IS NULL AND author_id IN (SELECT user_id FROM roles JOIN campaigns ON campaigns.id = campaign_id
                                          WHERE role = 'host' AND is_public = 0)))
  AND NOT EXISTS (SELECT 1 FROM campaigns WHERE is_public = 1 AND edition = editions.slug);

-- Editions that a campaign has left, or has voted on.
CREATE TABLE editions_played (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    edition TEXT NOT NULL,
    PRIMARY KEY (campaign_id, edition)
);

-- The session that turned push on. Without one, any signing out of its user ends it.
ALTER TABLE devices ADD COLUMN session_hash TEXT;

-- Browsers in which a user has signed in, by the digest of the cookie that each now holds.
CREATE TABLE known_browsers (
    token_hash TEXT NOT NULL,
    user_id BIGINT NOT NULL REFERENCES users (id),
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (token_hash, user_id)
);
INSERT INTO known_browsers (token_hash, user_id, expires_at) SELECT token_hash, user_id, expires_at FROM sessions;

ALTER TABLE resets DROP COLUMN carrier_id;
-- Each was announced with a carrier's name, not the owner's.
DELETE FROM resets;
DELETE FROM deliveries WHERE target LIKE 'address %' AND parcel LIKE '%/reset/%';

ALTER TABLE webhooks ADD COLUMN is_gone BIGINT NOT NULL DEFAULT 0;
ALTER TABLE images ADD COLUMN was_animated BIGINT NOT NULL DEFAULT 0;
ALTER TABLE posts ADD COLUMN is_taken_down BIGINT NOT NULL DEFAULT 0;
ALTER TABLE posts ADD COLUMN are_comments_locked BIGINT NOT NULL DEFAULT 0;
-- JSON: the editor's other fields, for a change that is waiting.
ALTER TABLE post_revisions ADD COLUMN fields TEXT;

-- While an import's row stands here, nobody sees the posts and comments of its batch.
CREATE TABLE import_batches (
    batch TEXT PRIMARY KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    -- When it last stored anything; 0 once it is given up.
    at BIGINT NOT NULL
);
ALTER TABLE posts ADD COLUMN batch TEXT NOT NULL DEFAULT '';
ALTER TABLE comments ADD COLUMN batch TEXT NOT NULL DEFAULT '';

-- An uploaded export in pieces, so that storing it holds up no other writer.
CREATE TABLE import_parts (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    import_key TEXT NOT NULL,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    bytes BYTEA NOT NULL,
    PRIMARY KEY (import_key, number)
);
INSERT INTO import_parts (campaign_id, import_key, number, at, bytes)
SELECT campaign_id, import_key, 0, at, file FROM imports WHERE is_done = 0;
ALTER TABLE imports DROP COLUMN file;

-- Set for a time in which only that campaign was stopped.
ALTER TABLE outages ADD COLUMN campaign_id BIGINT REFERENCES campaigns (id) ON DELETE CASCADE;
