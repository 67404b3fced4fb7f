-- The owner has let them create campaigns.
ALTER TABLE users ADD COLUMN may_create BIGINT NOT NULL DEFAULT 0;
ALTER TABLE users ADD COLUMN is_suspended BIGINT NOT NULL DEFAULT 0;

ALTER TABLE invitations ADD COLUMN uses_left BIGINT NOT NULL DEFAULT 1;

-- JSON: the name, look and pictures of the campaign's paper.
ALTER TABLE campaigns ADD COLUMN paper TEXT NOT NULL DEFAULT '{}';

-- A user's private webhook, which is sent their notices.
CREATE TABLE own_webhooks (
    user_id BIGINT NOT NULL PRIMARY KEY REFERENCES users (id) ON DELETE CASCADE,
    hook_key TEXT NOT NULL,
    format TEXT NOT NULL,
    url TEXT NOT NULL,
    secret TEXT NOT NULL
);

-- The Discord or Slack id by which a player has asked to be called in a campaign's channel.
CREATE TABLE mentions (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL REFERENCES users (id) ON DELETE CASCADE,
    handle TEXT NOT NULL,
    PRIMARY KEY (campaign_id, user_id)
);
