-- The blog and the newsroom.

-- JSON: the GNN's home planet and whether it is cut off. Null without radio silence.
ALTER TABLE campaigns ADD COLUMN station TEXT;

ALTER TABLE posts ADD COLUMN standfirst TEXT NOT NULL DEFAULT '';
-- Shown in place of the account: a pen name, an empire, or an imported author.
ALTER TABLE posts ADD COLUMN byline TEXT;
-- A dispatch's empire.
ALTER TABLE posts ADD COLUMN entrant_id BIGINT REFERENCES entrants (id) ON DELETE SET NULL;
-- JSON: the tags as typed, and the first picture.
ALTER TABLE posts ADD COLUMN tags TEXT NOT NULL DEFAULT '[]';
ALTER TABLE posts ADD COLUMN cover TEXT NOT NULL DEFAULT 'null';
ALTER TABLE posts ADD COLUMN publish_at BIGINT;
-- Waiting for radio silence to lift, and since when it was kept waiting.
ALTER TABLE posts ADD COLUMN is_queued BIGINT NOT NULL DEFAULT 0;
ALTER TABLE posts ADD COLUMN filed_at BIGINT;
ALTER TABLE posts ADD COLUMN is_pinned BIGINT NOT NULL DEFAULT 0;
ALTER TABLE posts ADD COLUMN is_shared BIGINT NOT NULL DEFAULT 0;
ALTER TABLE posts ADD COLUMN takes_comments BIGINT NOT NULL DEFAULT 1;
ALTER TABLE posts ADD COLUMN updated_at BIGINT;
-- Raised by every save; `writer` is the open editor that made it.
ALTER TABLE posts ADD COLUMN version BIGINT NOT NULL DEFAULT 0;
ALTER TABLE posts ADD COLUMN writer TEXT NOT NULL DEFAULT '';
-- The server indexes, as it starts, whatever is not marked so.
ALTER TABLE posts ADD COLUMN is_indexed BIGINT NOT NULL DEFAULT 0;
CREATE INDEX posts_by_kind ON posts (campaign_id, kind, at);
CREATE INDEX posts_due ON posts (publish_at) WHERE publish_at IS NOT NULL;

-- What a post refers to: kind 'tag' or 'image'.
CREATE TABLE post_links (
    post_id BIGINT NOT NULL REFERENCES posts (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    target TEXT NOT NULL,
    label TEXT NOT NULL,
    PRIMARY KEY (post_id, kind, target)
);
CREATE INDEX post_links_by_target ON post_links (kind, target);

CREATE TABLE post_revisions (
    post_id BIGINT NOT NULL REFERENCES posts (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    user_id BIGINT REFERENCES users (id),
    -- 'autosave', 'pending' (typed over a post that is out or due), 'saved' or 'published'.
    occasion TEXT NOT NULL,
    -- Whether the post's other editors may read it.
    is_open BIGINT NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (post_id, number)
);
INSERT INTO post_revisions (post_id, number, at, user_id, occasion, is_open, title, body)
    SELECT id, 1, at, author_id, CASE WHEN is_published = 1 THEN 'published' ELSE 'saved' END, is_published, title, body
    FROM posts WHERE week IS NULL;

CREATE TABLE post_editors (
    post_id BIGINT NOT NULL REFERENCES posts (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL REFERENCES users (id),
    seen_at BIGINT NOT NULL,
    PRIMARY KEY (post_id, user_id)
);

-- The words of published posts, by their ids. The server cuts and folds them, so both databases find the same.
CREATE VIRTUAL TABLE post_search USING fts5 (title, body, tokenize = 'ascii');
CREATE TRIGGER posts_leave_search AFTER DELETE ON posts BEGIN
    DELETE FROM post_search WHERE rowid = old.id;
END;

CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    post_id BIGINT NOT NULL REFERENCES posts (id) ON DELETE CASCADE,
    form_key TEXT NOT NULL,
    -- The key of the comment that it answers.
    parent_key TEXT,
    user_id BIGINT REFERENCES users (id),
    -- For an imported comment, which has no account.
    guest_name TEXT,
    at BIGINT NOT NULL,
    is_edited BIGINT NOT NULL,
    -- 'shown', 'hidden' by a moderator, or 'deleted' by its writer.
    state TEXT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (post_id, form_key)
);

CREATE TABLE images (
    image_key TEXT PRIMARY KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    uploader_id BIGINT NOT NULL REFERENCES users (id),
    at BIGINT NOT NULL,
    width BIGINT NOT NULL,
    height BIGINT NOT NULL,
    size BIGINT NOT NULL,
    large BLOB NOT NULL,
    small BLOB NOT NULL
);
CREATE INDEX images_by_campaign ON images (campaign_id);

CREATE TABLE tips (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    form_key TEXT NOT NULL,
    -- Only ever used to show senders their own tips.
    sender_id BIGINT NOT NULL REFERENCES users (id),
    -- Null for an anonymous tip.
    signature TEXT,
    day TEXT NOT NULL,
    text TEXT NOT NULL,
    -- JSON: what the engine certifies, or null.
    fact TEXT NOT NULL,
    battle_key TEXT,
    UNIQUE (campaign_id, form_key)
);

-- A tip goes to those whom its form named, not to whoever holds the role later.
CREATE TABLE tip_readers (
    tip_id BIGINT NOT NULL REFERENCES tips (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL REFERENCES users (id),
    -- 'new', 'used' or 'spiked'.
    state TEXT NOT NULL,
    PRIMARY KEY (tip_id, user_id)
);

-- Where an imported post used to be.
CREATE TABLE old_addresses (
    address TEXT NOT NULL,
    post_id BIGINT NOT NULL REFERENCES posts (id) ON DELETE CASCADE,
    PRIMARY KEY (address, post_id)
);
CREATE INDEX old_addresses_by_post ON old_addresses (post_id);

-- A host's latest upload. The file is dropped once it has been imported.
CREATE TABLE imports (
    campaign_id BIGINT PRIMARY KEY REFERENCES campaigns (id) ON DELETE CASCADE,
    import_key TEXT NOT NULL,
    at BIGINT NOT NULL,
    is_done BIGINT NOT NULL,
    -- JSON: the preview, or the result.
    summary TEXT NOT NULL,
    file BLOB NOT NULL
);
