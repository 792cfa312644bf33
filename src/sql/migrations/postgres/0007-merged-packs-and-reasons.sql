-- By this index an erasure finds the reasons that staff gave about a user.
CREATE INDEX IF NOT EXISTS daybit_audit_slot ON daybit_audit (slot) WHERE subject IS NOT NULL;

-- Packs are now merged, so a key can come back in another pack. The stamp tells the two apart.
-- A dump of format 1 that is restored over this format leaves this table behind, with the column.
ALTER TABLE daybit_ledger_packs ADD COLUMN IF NOT EXISTS stamp INTEGER;
