-- Format 2. It changes only definitions, so it takes the same time at any size. Background tasks fill the new tables.

-- A running process of format 1 never looks at the format again, and would drop the parts of a member's state that it
-- does not know. Each of its writes names one of these two columns, so renaming them makes it fail instead.
ALTER TABLE daybit_members RENAME COLUMN excused TO excused_mask;
ALTER TABLE daybit_programs RENAME COLUMN created_ms TO saved_ms;

ALTER TABLE daybit_names ADD COLUMN wallet INTEGER;
ALTER TABLE daybit_programs ADD COLUMN actor TEXT;
ALTER TABLE daybit_programs ADD COLUMN history TEXT;
ALTER TABLE daybit_users ADD COLUMN flags INTEGER;
ALTER TABLE daybit_keys ADD COLUMN programs TEXT;
ALTER TABLE daybit_keys ADD COLUMN expires_ms BIGINT;
ALTER TABLE daybit_members ADD COLUMN checksum INTEGER;
ALTER TABLE daybit_ledger ADD COLUMN written_ms BIGINT;
ALTER TABLE daybit_ledger ADD COLUMN rules_version INTEGER;
ALTER TABLE daybit_ledger ADD COLUMN details TEXT;
ALTER TABLE daybit_subscribers ADD COLUMN old_secret TEXT;
ALTER TABLE daybit_subscribers ADD COLUMN old_secret_until_ms BIGINT;
ALTER TABLE daybit_subscribers ADD COLUMN disabled_ms BIGINT;

CREATE TABLE IF NOT EXISTS daybit_carried (
  source INTEGER NOT NULL,
  slot INTEGER NOT NULL,
  at_ms BIGINT NOT NULL,
  sums TEXT,
  opened TEXT NOT NULL,
  summary TEXT NOT NULL,
  PRIMARY KEY (source, slot)
);

CREATE TABLE IF NOT EXISTS daybit_clock_changes (
  source INTEGER NOT NULL,
  number INTEGER NOT NULL,
  at_ms BIGINT NOT NULL,
  old_zone TEXT COLLATE "C" NOT NULL,
  old_day_start_ms INTEGER NOT NULL,
  new_zone TEXT COLLATE "C" NOT NULL,
  new_day_start_ms INTEGER NOT NULL,
  PRIMARY KEY (source, number)
);

CREATE TABLE IF NOT EXISTS daybit_tasks (
  kind TEXT COLLATE "C" NOT NULL,
  source INTEGER NOT NULL,
  config BIGINT NOT NULL,
  next_slot INTEGER,
  PRIMARY KEY (kind, source)
);

CREATE TABLE IF NOT EXISTS daybit_expiries (
  source INTEGER NOT NULL,
  last_day INTEGER NOT NULL,
  slot INTEGER NOT NULL,
  PRIMARY KEY (source, last_day, slot)
);

CREATE TABLE IF NOT EXISTS daybit_streak_ends (
  source INTEGER NOT NULL,
  slot INTEGER NOT NULL,
  since_day INTEGER NOT NULL,
  due_ms BIGINT NOT NULL,
  PRIMARY KEY (source, slot)
);
CREATE INDEX IF NOT EXISTS daybit_streak_ends_due_ms ON daybit_streak_ends (due_ms);

CREATE TABLE IF NOT EXISTS daybit_stock (
  source INTEGER NOT NULL,
  day INTEGER NOT NULL,
  pool TEXT COLLATE "C" NOT NULL,
  prize TEXT COLLATE "C" NOT NULL,
  won BIGINT NOT NULL,
  PRIMARY KEY (source, day, pool, prize)
);

CREATE TABLE IF NOT EXISTS daybit_books (
  source INTEGER NOT NULL,
  day INTEGER NOT NULL,
  asset TEXT COLLATE "C" NOT NULL,
  movement TEXT COLLATE "C" NOT NULL,
  rule_id TEXT COLLATE "C" NOT NULL,
  amount BIGINT NOT NULL,
  PRIMARY KEY (source, day, asset, movement, rule_id)
);

CREATE TABLE IF NOT EXISTS daybit_revocations (
  number BIGINT NOT NULL,
  user_hash TEXT COLLATE "C" NOT NULL,
  revoked_ms BIGINT NOT NULL,
  until_ms BIGINT NOT NULL,
  PRIMARY KEY (number)
);

CREATE TABLE IF NOT EXISTS daybit_audit (
  id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY NOT NULL,
  at_ms BIGINT NOT NULL,
  actor TEXT,
  actor_hash INTEGER,
  action TEXT COLLATE "C" NOT NULL,
  subject TEXT COLLATE "C",
  slot INTEGER,
  into_slot INTEGER
);
CREATE INDEX IF NOT EXISTS daybit_audit_actor_hash ON daybit_audit (actor_hash);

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
