-- Completes one shard of a day by adding the users that SQL has stored.
-- KEYS: lane, bitmap, scratch
-- ARGV: generation, tick, seconds to live, stored bits
-- Reply: the count, or nil if refused
--#include lane

if not writable(ARGV[1], ARGV[2]) then return false end
open_day(2, ARGV[3])
redis.call('SET', KEYS[3], ARGV[4])
redis.call('BITOP', 'OR', KEYS[2], KEYS[2], KEYS[3])
redis.call('DEL', KEYS[3])
redis.call('EXPIRE', KEYS[2], ARGV[3])
redis.call('HSET', KEYS[1], KEYS[2], '1')
return redis.call('BITCOUNT', KEYS[2])
