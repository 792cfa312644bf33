-- Makes a removal final: refuses writes that read SQL before it, and forgets which transactions have arrived, so that
-- they are all applied again in order.
-- KEYS: lane, applied
-- ARGV: generation, the new floor

if redis.call('HGET', KEYS[1], 'generation') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], 'floor', ARGV[2])
redis.call('DEL', KEYS[2])
return 1
