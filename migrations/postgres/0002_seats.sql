-- Seats change hands. An empire whose player has started afresh has no user.

ALTER TABLE entrants ALTER COLUMN user_id DROP NOT NULL;
ALTER TABLE entrants ADD COLUMN last_player TEXT;
-- While a stand-in plays: whose seat it is, and when it goes back.
ALTER TABLE entrants ADD COLUMN away_user_id BIGINT REFERENCES users (id);
ALTER TABLE entrants ADD COLUMN away_until BIGINT;

-- Whoever has played an empire and no longer does. They know its secrets.
CREATE TABLE former_players (
    entrant_id BIGINT NOT NULL REFERENCES entrants (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL REFERENCES users (id),
    PRIMARY KEY (entrant_id, user_id)
);

-- A handover that waits for its player's consent, or for its notice to run out.
CREATE TABLE handovers (
    entrant_id BIGINT PRIMARY KEY REFERENCES entrants (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL REFERENCES users (id),
    -- For a stand-in: when the seat goes back.
    until BIGINT,
    due_at BIGINT NOT NULL,
    -- By the user that it goes to.
    is_accepted BIGINT NOT NULL
);

-- Notes are their writer's, and do not go with a seat.
CREATE TABLE player_notes (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL REFERENCES users (id),
    -- A rival's seat, or the writer's own for general notes.
    about BIGINT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (campaign_id, user_id, about)
);
INSERT INTO player_notes (campaign_id, user_id, about, text)
    SELECT notes.campaign_id, user_id, about, text FROM notes
    JOIN entrants ON entrants.campaign_id = notes.campaign_id AND entrants.seat = notes.seat;
DROP TABLE notes;
