-- Notices and their delivery, finished accounts, and the API.

-- Only a confirmed address is kept here.
ALTER TABLE users ADD COLUMN email TEXT;
-- JSON: which notices go where, and when.
ALTER TABLE users ADD COLUMN preferences TEXT NOT NULL DEFAULT '{}';
-- The row of a deleted account stays, nameless, for the history that refers to it.
ALTER TABLE users ADD COLUMN is_deleted BIGINT NOT NULL DEFAULT 0;
CREATE UNIQUE INDEX users_by_email ON users (email);

ALTER TABLE sessions ADD COLUMN device TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN began_at BIGINT;

CREATE INDEX roles_by_user ON roles (user_id);

-- Keys that every server of the site shares.
CREATE TABLE site_keys (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- A user's one link for each purpose: 'address', 'mailed reset', 'issued reset', 'calendar' or 'unsubscribe'.
CREATE TABLE user_links (
    user_id BIGINT NOT NULL REFERENCES users (id),
    purpose TEXT NOT NULL,
    -- A digest, if the link can take over the account.
    token TEXT NOT NULL UNIQUE,
    detail TEXT NOT NULL,
    expires_at BIGINT,
    PRIMARY KEY (user_id, purpose)
);

-- A reset that the owner has asked for, and who will be shown its link.
CREATE TABLE resets (
    user_id BIGINT PRIMARY KEY REFERENCES users (id),
    carrier_id BIGINT NOT NULL REFERENCES users (id),
    due_at BIGINT NOT NULL
);

CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id BIGINT NOT NULL REFERENCES users (id),
    campaign_id BIGINT REFERENCES campaigns (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- It may be mailed, so it holds no secret.
    text TEXT NOT NULL,
    path TEXT NOT NULL,
    deadline BIGINT,
    is_read BIGINT NOT NULL,
    awaits_digest BIGINT NOT NULL
);
CREATE INDEX inbox_by_user ON inbox (user_id, is_read, id);
CREATE INDEX inbox_by_campaign ON inbox (campaign_id, kind, deadline);

CREATE TABLE devices (
    device_key TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id),
    name TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- JSON: the browser's push subscription.
    subscription TEXT NOT NULL
);
CREATE INDEX devices_by_user ON devices (user_id);

CREATE TABLE webhooks (
    hook_key TEXT PRIMARY KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    at BIGINT NOT NULL,
    format TEXT NOT NULL,
    url TEXT NOT NULL,
    secret TEXT NOT NULL,
    takes_wire BIGINT NOT NULL,
    delivered_at BIGINT
);
CREATE INDEX webhooks_by_campaign ON webhooks (campaign_id);

CREATE TABLE subscribers (
    token TEXT PRIMARY KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    email TEXT NOT NULL,
    -- Null once it is confirmed.
    expires_at BIGINT,
    UNIQUE (campaign_id, email)
);

-- The jobs that send mail, pushes and webhooks. A row goes once it has been sent.
CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    delivery_key TEXT NOT NULL UNIQUE,
    campaign_id BIGINT REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id BIGINT REFERENCES users (id),
    -- A kind and a name: 'webhook KEY'.
    target TEXT NOT NULL,
    -- JSON: what to send.
    parcel TEXT NOT NULL,
    -- Whether the host may know that it was sent.
    is_open BIGINT NOT NULL,
    -- Null once it has been given up.
    due_at BIGINT,
    attempts BIGINT NOT NULL,
    failed_at BIGINT,
    fault TEXT
);
CREATE INDEX deliveries_by_time ON deliveries (due_at);
CREATE INDEX deliveries_by_target ON deliveries (target);

CREATE TABLE api_tokens (
    token_hash TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id),
    name TEXT NOT NULL,
    -- JSON.
    scopes TEXT NOT NULL,
    -- Null for every campaign.
    campaign_id BIGINT REFERENCES campaigns (id) ON DELETE CASCADE,
    at BIGINT NOT NULL,
    used_at BIGINT,
    expires_at BIGINT
);
CREATE INDEX api_tokens_by_user ON api_tokens (user_id);

-- What the API answered to a request with an idempotency key.
CREATE TABLE api_replies (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL REFERENCES users (id),
    request_key TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    at BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (campaign_id, user_id, request_key)
);

INSERT INTO jobs (kind, campaign_id, due_at) SELECT 'reminder', campaign_id, 0 FROM jobs WHERE kind = 'clock';
