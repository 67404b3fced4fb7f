-- Editions, questions, disputes, votes and the public log.

CREATE TABLE editions (
    form_key TEXT PRIMARY KEY,
    -- Given when it is published. From then on the row never changes.
    slug TEXT UNIQUE,
    title TEXT NOT NULL,
    note TEXT NOT NULL,
    ruleset TEXT NOT NULL,
    parent TEXT,
    author_id BIGINT NOT NULL REFERENCES users (id),
    at BIGINT NOT NULL,
    version BIGINT NOT NULL,
    -- JSON: the house rules and numbers that are not standard.
    settings TEXT NOT NULL,
    text TEXT NOT NULL
);

-- Null for the ruleset's own book.
ALTER TABLE campaigns ADD COLUMN edition TEXT;
-- JSON: the edition and settings that hold until this day ends, if they have been changed during it; otherwise null.
ALTER TABLE campaigns ADD COLUMN outgoing_rules TEXT NOT NULL DEFAULT 'null';
ALTER TABLE campaigns ADD COLUMN is_archived BIGINT NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN rematch TEXT;
ALTER TABLE campaigns ADD COLUMN digests BIGINT NOT NULL DEFAULT 0;

-- JSON: for a private question, the ids of those it was put to; otherwise null.
ALTER TABLE questions ADD COLUMN readers TEXT NOT NULL DEFAULT 'null';
-- JSON: the rules after the first, and the answers that have been superseded.
ALTER TABLE questions ADD COLUMN more_rules TEXT NOT NULL DEFAULT '[]';
ALTER TABLE questions ADD COLUMN old_answers TEXT NOT NULL DEFAULT '[]';
ALTER TABLE questions ADD COLUMN merged_into TEXT;
-- The number of the digest that carried its present answer.
ALTER TABLE questions ADD COLUMN digest BIGINT;

CREATE TABLE disputes (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    -- When its ruling becomes final.
    due_at BIGINT,
    -- JSON: its parties and all that was done in it. It holds evidence, which is secret.
    record TEXT NOT NULL,
    PRIMARY KEY (campaign_id, number)
);

CREATE TABLE polls (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    -- The dispute's number, or 0 for a change of edition.
    subject BIGINT NOT NULL,
    closes_at BIGINT NOT NULL,
    -- JSON: the motion and the ballots.
    record TEXT NOT NULL,
    PRIMARY KEY (campaign_id, subject)
);

CREATE TABLE acts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    at BIGINT NOT NULL,
    actor TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX acts_by_campaign ON acts (campaign_id, id);
