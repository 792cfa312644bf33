-- Adds an item to the queue unless it is full. A repeat adds it twice, which its idempotency key makes harmless.
-- KEYS: the stream
-- ARGV: the most items, the item, the consumer group
-- Reply: 1, or 0 if full

if redis.call('XLEN', KEYS[1]) >= tonumber(ARGV[1]) then return 0 end
-- The group is made here, because a worker could not make it once the queue has filled the server's memory.
if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('XGROUP', 'CREATE', KEYS[1], ARGV[3], '0', 'MKSTREAM') end
redis.call('XADD', KEYS[1], '*', 'item', ARGV[2])
return 1
