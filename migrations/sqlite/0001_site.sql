-- Times are seconds since the Unix epoch, dates are ISO text, and flags are 0 or 1.

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    -- Null for a demo account, which signs in by link.
    password_hash TEXT,
    zone TEXT,
    is_owner BIGINT NOT NULL
);

CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY,
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_user ON sessions (user_id);

-- One-time links. One without a user makes the site's owner.
CREATE TABLE links (
    token_hash TEXT PRIMARY KEY,
    user_id BIGINT REFERENCES users (id) ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);

CREATE TABLE attempts (
    subject TEXT PRIMARY KEY,
    attempts BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    slug TEXT NOT NULL UNIQUE,
    ruleset TEXT NOT NULL,
    title TEXT NOT NULL,
    tagline TEXT NOT NULL,
    is_public BIGINT NOT NULL,
    is_demo BIGINT NOT NULL,
    seed TEXT NOT NULL,
    -- JSON: the house rules as the host last set them.
    options TEXT NOT NULL,
    zone TEXT NOT NULL,
    day_end TEXT NOT NULL,
    start_date TEXT NOT NULL,
    -- A bit for each weekday, Monday lowest.
    days_off BIGINT NOT NULL,
    pause_is_ordered BIGINT NOT NULL,
    -- JSON: lobby, starting, the day in play, or the winners.
    stage TEXT NOT NULL
);

CREATE TABLE holidays (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    first_day TEXT NOT NULL,
    last_day TEXT NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX holidays_by_campaign ON holidays (campaign_id);

CREATE TABLE roles (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL REFERENCES users (id),
    role TEXT NOT NULL,
    PRIMARY KEY (campaign_id, user_id, role)
);

CREATE TABLE invitations (
    token TEXT PRIMARY KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    created_by BIGINT NOT NULL REFERENCES users (id),
    role TEXT NOT NULL,
    note TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE entrants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL REFERENCES users (id),
    name_key TEXT NOT NULL,
    -- JSON: the ruleset's join form.
    entry TEXT NOT NULL,
    lore TEXT NOT NULL,
    is_accepted BIGINT NOT NULL,
    -- Null until it is in the game.
    seat BIGINT,
    is_out BIGINT NOT NULL,
    UNIQUE (campaign_id, user_id),
    UNIQUE (campaign_id, name_key),
    UNIQUE (campaign_id, seat)
);

-- The truth about a game. The key stops two servers from both appending the same step.
CREATE TABLE game_log (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    sequence BIGINT NOT NULL,
    at BIGINT NOT NULL,
    day TEXT NOT NULL,
    -- Null for an act of the calendar or the host.
    seat BIGINT,
    input TEXT NOT NULL,
    events TEXT NOT NULL,
    revision BIGINT NOT NULL,
    PRIMARY KEY (campaign_id, sequence)
);
CREATE INDEX game_log_by_seat ON game_log (campaign_id, seat, day);

-- A cache of the log up to a step. It may be deleted at any time.
CREATE TABLE snapshots (
    campaign_id BIGINT PRIMARY KEY REFERENCES campaigns (id) ON DELETE CASCADE,
    sequence BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    state TEXT NOT NULL
);

CREATE TABLE drafts (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    seat BIGINT NOT NULL,
    text TEXT NOT NULL,
    -- The text before the last button, for undoing without scripts.
    earlier TEXT,
    -- The open page that last saved it.
    writer TEXT NOT NULL,
    revision BIGINT NOT NULL,
    -- A hash of the last committed form, by which a repeat of it is known.
    last_commit TEXT NOT NULL,
    -- Notices after this one came while the player was away.
    seen_notice BIGINT NOT NULL,
    PRIMARY KEY (campaign_id, seat)
);

CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    -- Null for a public notice.
    seat BIGINT,
    at BIGINT NOT NULL,
    day TEXT NOT NULL,
    -- The rival in whose dossier it belongs.
    about BIGINT,
    -- Names a battle's page: the same for both sides, and for the public once it is shared.
    battle_key TEXT,
    notice TEXT NOT NULL
);
CREATE INDEX notices_by_battle ON notices (battle_key);
CREATE INDEX notices_by_audience ON notices (campaign_id, seat, id);

CREATE TABLE tallies (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    seat BIGINT NOT NULL,
    day TEXT NOT NULL,
    -- JSON: the seat's own figures as the day ended.
    figures TEXT NOT NULL,
    PRIMARY KEY (campaign_id, seat, day)
);

CREATE TABLE notes (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    seat BIGINT NOT NULL,
    -- A rival's seat, or the writer's own for general notes.
    about BIGINT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (campaign_id, seat, about)
);

CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    form_key TEXT NOT NULL,
    -- A bit for each seat that may read it, the sender's included.
    circle BIGINT NOT NULL,
    seat BIGINT NOT NULL,
    at BIGINT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (campaign_id, seat, form_key)
);
CREATE INDEX messages_by_circle ON messages (campaign_id, circle, id);

CREATE TABLE message_reads (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    seat BIGINT NOT NULL,
    circle BIGINT NOT NULL,
    read_until BIGINT NOT NULL,
    PRIMARY KEY (campaign_id, seat, circle)
);

CREATE TABLE declarations (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    seat BIGINT NOT NULL,
    towards BIGINT NOT NULL,
    stance TEXT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (campaign_id, seat, towards)
);

CREATE TABLE posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    form_key TEXT NOT NULL,
    -- Given when it is first published, and kept.
    slug TEXT,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    summary TEXT NOT NULL,
    -- Markdown; for a report, its JSON.
    body TEXT NOT NULL,
    author_id BIGINT REFERENCES users (id),
    -- A report's week.
    week BIGINT,
    is_published BIGINT NOT NULL,
    at BIGINT NOT NULL,
    UNIQUE (campaign_id, form_key),
    UNIQUE (campaign_id, slug),
    UNIQUE (campaign_id, week)
);
CREATE INDEX posts_by_time ON posts (campaign_id, at, id);

CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    form_key TEXT NOT NULL,
    asker_id BIGINT NOT NULL REFERENCES users (id),
    asked_at BIGINT NOT NULL,
    text TEXT NOT NULL,
    rule TEXT,
    answer TEXT,
    answerer_id BIGINT REFERENCES users (id),
    UNIQUE (campaign_id, form_key)
);

CREATE TABLE jobs (
    kind TEXT NOT NULL,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    due_at BIGINT NOT NULL,
    PRIMARY KEY (kind, campaign_id)
);
CREATE INDEX jobs_by_time ON jobs (due_at);

-- One row: when any server was last known to be up.
CREATE TABLE heartbeat (
    id BIGINT PRIMARY KEY,
    at BIGINT
);
INSERT INTO heartbeat (id, at) VALUES (1, NULL);

CREATE TABLE outages (
    began_at BIGINT NOT NULL,
    ended_at BIGINT NOT NULL
);
