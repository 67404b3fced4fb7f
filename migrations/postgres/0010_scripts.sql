-- A game's script as it stands in the workshop. The one in force is in the game's log.
CREATE TABLE script_drafts (
    campaign_id BIGINT NOT NULL PRIMARY KEY REFERENCES campaigns (id) ON DELETE CASCADE,
    source TEXT NOT NULL,
    examples TEXT NOT NULL
);
