-- Spreads the partitioned tables over the workers, one shard to a partition. `daybit_partitions` is first, so that moving
-- a partition locks that table first, as every write does.

SELECT create_distributed_table('daybit_partitions', 'partition_key', shard_count => 16, colocate_with => 'none');
SELECT create_distributed_table('daybit_partition_outbox', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_users', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_members', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_months', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_ledger', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_ledger_packs', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_carried', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_expiries', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_streak_ends', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_receipts', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_tags', 'partition_key', colocate_with => 'daybit_partitions');
SELECT create_distributed_table('daybit_deliveries', 'partition_key', colocate_with => 'daybit_partitions');

-- Citus has copied this table's rows to the workers, and would keep the originals on the coordinator.
SELECT truncate_local_data_after_distributing_table('daybit_partitions');
