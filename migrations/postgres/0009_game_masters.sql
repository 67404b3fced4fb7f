-- JSON: who is the game master, and who has been.
ALTER TABLE campaigns ADD COLUMN game_masters TEXT NOT NULL DEFAULT '{}';

-- It is a game's map, or stands in its rulebook, so every reader may see it.
ALTER TABLE images ADD COLUMN is_in_game BIGINT NOT NULL DEFAULT 0;

-- A campaign's own rulebook, each time that it was saved.
CREATE TABLE rulebook_versions (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    note TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (campaign_id, number)
);

-- The book of a group's own game takes this address, so an edition that has it moves aside.
UPDATE editions SET slug = 'homebrew--local' WHERE slug = 'homebrew';
UPDATE editions SET parent = 'homebrew--local' WHERE parent = 'homebrew';
UPDATE campaigns SET edition = 'homebrew--local' WHERE edition = 'homebrew';
UPDATE studies SET edition = 'homebrew--local' WHERE edition = 'homebrew';
UPDATE studies SET other = 'homebrew--local' WHERE other = 'homebrew';
UPDATE campaigns SET outgoing_rules = REPLACE(outgoing_rules, '"homebrew"', '"homebrew--local"');
UPDATE polls SET record = REPLACE(record, '"homebrew"', '"homebrew--local"') WHERE subject = 0;
