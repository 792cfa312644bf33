-- Restoring an older dump over this format leaves the new tables behind with outdated rows, so they are made anew.
DROP TABLE IF EXISTS daybit_score_trees;
CREATE TABLE IF NOT EXISTS daybit_score_trees (
  source INTEGER NOT NULL,
  board INTEGER NOT NULL,
  period INTEGER NOT NULL,
  tree BIGINT NOT NULL,
  root BYTEA NOT NULL,
  PRIMARY KEY (source, board, period)
);

DROP TABLE IF EXISTS daybit_score_nodes;
CREATE TABLE IF NOT EXISTS daybit_score_nodes (
  source INTEGER NOT NULL,
  tree BIGINT NOT NULL,
  node BIGINT NOT NULL,
  contents BYTEA NOT NULL,
  PRIMARY KEY (source, tree, node)
);

-- Until now the `week` board lost each week when it was over. A recount fills them in, and `fill_weeks` lasts until it ends.
-- The catalog gets a new version, so that the recount starts over if an older process still commits a write.
UPDATE daybit_counters SET value = value + 1 WHERE name = 'config';
DELETE FROM daybit_tasks WHERE kind IN ('recount', 'fill_weeks');
INSERT INTO daybit_tasks (kind, source, config, next_slot)
SELECT kinds.kind, n.id, COALESCE((SELECT value FROM daybit_counters WHERE name = 'config'), 0), 0
FROM daybit_names n, (SELECT 'recount' AS kind UNION ALL SELECT 'fill_weeks') kinds WHERE n.kind = 'program';
