SELECT create_distributed_table('daybit_memos', 'partition_key', colocate_with => 'daybit_partitions');
