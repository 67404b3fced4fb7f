-- A host's own cards for a tabletop game. They are copied into the game's log when it starts.
CREATE TABLE card_files (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    -- CSV, as it was sent.
    content TEXT NOT NULL,
    PRIMARY KEY (campaign_id, name)
);

-- The tabletop games' books take these addresses, so an edition that has one moves aside. No title gives two hyphens.
UPDATE editions SET slug = slug || '--local' WHERE slug IN ('battlestar-galactica', 'galaxy-garrison', 'galactic-orders');
UPDATE editions SET parent = parent || '--local' WHERE parent IN ('battlestar-galactica', 'galaxy-garrison', 'galactic-orders');
UPDATE campaigns SET edition = edition || '--local' WHERE edition IN ('battlestar-galactica', 'galaxy-garrison', 'galactic-orders');
UPDATE studies SET edition = edition || '--local' WHERE edition IN ('battlestar-galactica', 'galaxy-garrison', 'galactic-orders');
UPDATE studies SET other = other || '--local' WHERE other IN ('battlestar-galactica', 'galaxy-garrison', 'galactic-orders');
UPDATE campaigns SET outgoing_rules = REPLACE(REPLACE(REPLACE(outgoing_rules, '"battlestar-galactica"', '"battlestar-galactica--local"'), '"galaxy-garrison"', '"galaxy-garrison--local"'), '"galactic-orders"', '"galactic-orders--local"');
UPDATE polls SET record = REPLACE(REPLACE(REPLACE(record, '"battlestar-galactica"', '"battlestar-galactica--local"'), '"galaxy-garrison"', '"galaxy-garrison--local"'), '"galactic-orders"', '"galactic-orders--local"') WHERE subject = 0;
