-- Format 2. It changes only definitions, so it takes the same time at any size. Background tasks fill the new tables.

-- A running process of format 1 never looks at the format again, and would drop the parts of a member's state that it
-- does not know. Each of its writes names one of these two columns, so renaming them makes it fail instead.
ALTER TABLE daybit_members RENAME COLUMN excused TO excused_mask;
ALTER TABLE daybit_programs RENAME COLUMN created_ms TO saved_ms;

-- MySQL does not carry the new name of a column into its views.
CREATE OR REPLACE VIEW daybit_calendar AS
SELECT n.name AS source, u.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
FROM daybit_months m JOIN daybit_users u ON u.slot = m.slot JOIN daybit_names n ON n.id = m.source
UNION ALL
SELECT n.name, m.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused_mask
FROM daybit_members m JOIN daybit_names n ON n.id = m.source WHERE m.month > 0;

ALTER TABLE daybit_names ADD COLUMN wallet INT;
ALTER TABLE daybit_programs ADD COLUMN actor MEDIUMBLOB;
ALTER TABLE daybit_programs ADD COLUMN history MEDIUMBLOB;
ALTER TABLE daybit_users ADD COLUMN flags INT;
ALTER TABLE daybit_keys ADD COLUMN programs MEDIUMBLOB;
ALTER TABLE daybit_keys ADD COLUMN expires_ms BIGINT;
ALTER TABLE daybit_members ADD COLUMN checksum INT;
ALTER TABLE daybit_ledger ADD COLUMN written_ms BIGINT;
ALTER TABLE daybit_ledger ADD COLUMN rules_version INT;
ALTER TABLE daybit_ledger ADD COLUMN details MEDIUMBLOB;
ALTER TABLE daybit_subscribers ADD COLUMN old_secret MEDIUMBLOB;
ALTER TABLE daybit_subscribers ADD COLUMN old_secret_until_ms BIGINT;
ALTER TABLE daybit_subscribers ADD COLUMN disabled_ms BIGINT;

CREATE TABLE IF NOT EXISTS daybit_carried (
  source INT NOT NULL,
  slot INT NOT NULL,
  at_ms BIGINT NOT NULL,
  sums MEDIUMBLOB,
  opened MEDIUMBLOB NOT NULL,
  summary MEDIUMBLOB NOT NULL,
  PRIMARY KEY (source, slot)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_clock_changes (
  source INT NOT NULL,
  number INT NOT NULL,
  at_ms BIGINT NOT NULL,
  old_zone VARBINARY(256) NOT NULL,
  old_day_start_ms INT NOT NULL,
  new_zone VARBINARY(256) NOT NULL,
  new_day_start_ms INT NOT NULL,
  PRIMARY KEY (source, number)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_tasks (
  kind VARBINARY(256) NOT NULL,
  source INT NOT NULL,
  config BIGINT NOT NULL,
  next_slot INT,
  PRIMARY KEY (kind, source)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_expiries (
  source INT NOT NULL,
  last_day INT NOT NULL,
  slot INT NOT NULL,
  PRIMARY KEY (source, last_day, slot)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_streak_ends (
  source INT NOT NULL,
  slot INT NOT NULL,
  since_day INT NOT NULL,
  due_ms BIGINT NOT NULL,
  PRIMARY KEY (source, slot),
  INDEX daybit_streak_ends_due_ms (due_ms)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_stock (
  source INT NOT NULL,
  day INT NOT NULL,
  pool VARBINARY(256) NOT NULL,
  prize VARBINARY(256) NOT NULL,
  won BIGINT NOT NULL,
  PRIMARY KEY (source, day, pool, prize)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_books (
  source INT NOT NULL,
  day INT NOT NULL,
  asset VARBINARY(256) NOT NULL,
  movement VARBINARY(256) NOT NULL,
  rule_id VARBINARY(256) NOT NULL,
  amount BIGINT NOT NULL,
  PRIMARY KEY (source, day, asset, movement, rule_id)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_revocations (
  number BIGINT NOT NULL,
  user_hash VARBINARY(256) NOT NULL,
  revoked_ms BIGINT NOT NULL,
  until_ms BIGINT NOT NULL,
  PRIMARY KEY (number)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_audit (
  id BIGINT AUTO_INCREMENT PRIMARY KEY NOT NULL,
  at_ms BIGINT NOT NULL,
  actor MEDIUMBLOB,
  actor_hash INT,
  action VARBINARY(256) NOT NULL,
  subject VARBINARY(256),
  slot INT,
  into_slot INT,
  INDEX daybit_audit_actor_hash (actor_hash)
) ENGINE = InnoDB;

INSERT INTO daybit_tasks (kind, source, config, next_slot)
SELECT 'copy_carried', id, 0, 0 FROM daybit_names
WHERE kind = 'program' AND id NOT IN (SELECT source FROM daybit_tasks WHERE kind = 'copy_carried');

INSERT INTO daybit_tasks (kind, source, config, next_slot)
SELECT 'fill_books', id, 0, 0 FROM daybit_names
WHERE kind = 'program' AND id NOT IN (SELECT source FROM daybit_tasks WHERE kind = 'fill_books');

-- Format 1 has no `week` board, and a recount fills it.
INSERT INTO daybit_tasks (kind, source, config, next_slot)
SELECT 'recount', id, 0, 0 FROM daybit_names
WHERE kind = 'program' AND id NOT IN (SELECT source FROM daybit_tasks WHERE kind = 'recount');

-- This makes running processes read the programs again, which is where those of format 1 fail.
UPDATE daybit_counters SET value = value + 1 WHERE name = 'config';
