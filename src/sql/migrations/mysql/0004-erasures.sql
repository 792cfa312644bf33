-- Format 4. The statements that read the audit list come first, so that no table that a check-in needs is locked meanwhile.

-- By this index an erasure finds the guests of an account.
CREATE INDEX daybit_audit_into_slot ON daybit_audit (into_slot);

-- Restoring a dump of format 3 over format 4 leaves the next four tables behind with outdated rows, so each is made anew.
DROP TABLE IF EXISTS daybit_waypoints;
CREATE TABLE IF NOT EXISTS daybit_waypoints (
  id BIGINT AUTO_INCREMENT PRIMARY KEY NOT NULL,
  at_us BIGINT NOT NULL,
  slots BIGINT NOT NULL
) ENGINE = InnoDB;

DROP TABLE IF EXISTS daybit_erasures;
CREATE TABLE IF NOT EXISTS daybit_erasures (
  user_hash VARBINARY(256) NOT NULL,
  at_ms BIGINT NOT NULL,
  written_ms BIGINT NOT NULL,
  blocked INT NOT NULL,
  PRIMARY KEY (user_hash)
) ENGINE = InnoDB;

DROP TABLE IF EXISTS daybit_leftovers;
CREATE TABLE IF NOT EXISTS daybit_leftovers (
  source INT NOT NULL,
  month INT NOT NULL,
  slot INT NOT NULL,
  PRIMARY KEY (source, month, slot)
) ENGINE = InnoDB;

DROP TABLE IF EXISTS daybit_lost_programs;
CREATE TABLE IF NOT EXISTS daybit_lost_programs (
  key_id VARBINARY(256) NOT NULL,
  name VARBINARY(256) NOT NULL,
  PRIMARY KEY (key_id, name)
) ENGINE = InnoDB;

-- Earlier formats left the name of a deleted program in the keys that were limited to it. The audit list tells whether
-- the key was made before the deletion.
INSERT INTO daybit_lost_programs (key_id, name)
SELECT k.id, deleted.subject FROM daybit_keys k
JOIN (SELECT subject, MAX(id) AS id FROM daybit_audit WHERE action IN ('key_created') GROUP BY subject) created ON created.subject = k.id
JOIN (SELECT subject, MAX(id) AS id FROM daybit_audit WHERE action IN ('program_deleted', 'event_deleted') GROUP BY subject) deleted ON deleted.id > created.id
WHERE INSTR(k.programs, CONCAT('"', deleted.subject, '"')) > 0;

ALTER TABLE daybit_names ADD COLUMN last_name VARBINARY(256);
ALTER TABLE daybit_names ADD COLUMN last_version INT;
ALTER TABLE daybit_names ADD COLUMN deleted_ms BIGINT;
ALTER TABLE daybit_subscribers ADD COLUMN sent_from MEDIUMBLOB;
ALTER TABLE daybit_subscribers ADD COLUMN attended_ms BIGINT;
ALTER TABLE daybit_subscribers ADD COLUMN paused_until_ms BIGINT;
