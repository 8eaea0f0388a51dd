-- Set while an import has begun and not ended. No money leaves meanwhile.
ALTER TABLE controls ADD COLUMN importing BOOLEAN NOT NULL DEFAULT FALSE;
