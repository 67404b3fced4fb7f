-- A host's own cards for a tabletop game. They are copied into the game's log when it starts.
CREATE TABLE card_files (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    -- CSV, as it was sent.
    content TEXT NOT NULL,
    PRIMARY KEY (campaign_id, name)
);
