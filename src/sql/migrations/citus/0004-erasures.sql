SELECT create_distributed_table('daybit_erasures', 'partition_key', colocate_with => 'daybit_partitions');
