-- Packs are now merged, so a key can come back in another pack. The stamp tells the two apart.
ALTER TABLE daybit_ledger_packs ADD COLUMN stamp INT;
