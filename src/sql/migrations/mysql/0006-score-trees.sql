-- Restoring an older dump over this format leaves the new table behind with outdated rows, so it is made anew.
DROP TABLE IF EXISTS daybit_score_trees;
CREATE TABLE IF NOT EXISTS daybit_score_trees (
  source INT NOT NULL,
  board INT NOT NULL,
  period INT NOT NULL,
  node BIGINT NOT NULL,
  contents MEDIUMBLOB NOT NULL,
  PRIMARY KEY (source, board, period, node)
) ENGINE = InnoDB;
