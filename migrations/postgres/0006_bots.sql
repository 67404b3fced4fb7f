-- Bots, practice games and the balance lab.

-- JSON: the bot that plays or minds it. A seated bot's user is a row that nobody can sign in to.
ALTER TABLE entrants ADD COLUMN bot TEXT;
-- Set once it has had one, so that other campaigns need not look.
ALTER TABLE campaigns ADD COLUMN has_bots BIGINT NOT NULL DEFAULT 0;
-- Its days end when its player says so.
ALTER TABLE campaigns ADD COLUMN is_practice BIGINT NOT NULL DEFAULT 0;

CREATE TABLE studies (
    study_key TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id),
    at BIGINT NOT NULL,
    edition TEXT NOT NULL,
    -- The edition that it is compared with.
    other TEXT,
    seed BIGINT NOT NULL,
    -- Of each edition.
    games BIGINT NOT NULL,
    played BIGINT NOT NULL,
    -- JSON: one for each edition.
    tallies TEXT NOT NULL,
    -- When a server may next take it up; null once it is done.
    due_at BIGINT
);
CREATE INDEX studies_by_edition ON studies (edition, at);

CREATE INDEX findings_by_seat ON notices (campaign_id, seat, id) WHERE about IS NOT NULL;
