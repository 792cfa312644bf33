-- Restoring an older dump over this format leaves the new table behind with outdated rows, so it is made anew.
DROP TABLE IF EXISTS daybit_score_trees;
CREATE TABLE IF NOT EXISTS daybit_score_trees (
  source INTEGER NOT NULL,
  board INTEGER NOT NULL,
  period INTEGER NOT NULL,
  node BIGINT NOT NULL,
  contents BYTEA NOT NULL,
  PRIMARY KEY (source, board, period, node)
);
