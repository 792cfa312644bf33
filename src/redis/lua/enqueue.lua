-- Adds an item to the queue unless it is full. A repeat adds it twice, which its idempotency key makes harmless.
-- KEYS: the stream
-- ARGV: the most items, the item
-- Reply: 1, or 0 if full

if redis.call('XLEN', KEYS[1]) >= tonumber(ARGV[1]) then return 0 end
redis.call('XADD', KEYS[1], '*', 'item', ARGV[2])
return 1
