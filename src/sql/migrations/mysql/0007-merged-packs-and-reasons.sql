-- By this index an erasure finds the reasons that staff gave about a user.
CREATE INDEX daybit_audit_slot ON daybit_audit (slot);

-- Packs are now merged, so a key can come back in another pack. The stamp tells the two apart.
ALTER TABLE daybit_ledger_packs ADD COLUMN stamp INT;
