-- Restoring an older dump over this format leaves the new tables behind with outdated rows, so they are made anew.
DROP TABLE IF EXISTS daybit_score_trees;
CREATE TABLE IF NOT EXISTS daybit_score_trees (
  source INT NOT NULL,
  board INT NOT NULL,
  period INT NOT NULL,
  tree BIGINT NOT NULL,
  root MEDIUMBLOB NOT NULL,
  PRIMARY KEY (source, board, period)
) ENGINE = InnoDB;

DROP TABLE IF EXISTS daybit_score_nodes;
CREATE TABLE IF NOT EXISTS daybit_score_nodes (
  source INT NOT NULL,
  tree BIGINT NOT NULL,
  node BIGINT NOT NULL,
  contents MEDIUMBLOB NOT NULL,
  PRIMARY KEY (source, tree, node)
) ENGINE = InnoDB;

-- Until now the `week` board lost each week when it was over. A recount fills them in, and `fill_weeks` lasts until it ends.
-- The catalog gets a new version, so that the recount starts over if an older process still commits a write.
UPDATE daybit_counters SET value = value + 1 WHERE name = 'config';
DELETE FROM daybit_tasks WHERE kind IN ('recount', 'fill_weeks');
INSERT INTO daybit_tasks (kind, source, config, next_slot)
SELECT kinds.kind, n.id, COALESCE((SELECT value FROM daybit_counters WHERE name = 'config'), 0), 0
FROM daybit_names n, (SELECT 'recount' AS kind UNION ALL SELECT 'fill_weeks') kinds WHERE n.kind = 'program';
