-- The name, in lower case, of the card that a picture shows. Only members see such a picture.
ALTER TABLE images ADD COLUMN card TEXT;
