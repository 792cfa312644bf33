-- Counts the users in one shard of a day.
-- KEYS: lane, bitmap
-- ARGV: generation, tick
-- Reply: the count, or nil unless the bitmap is complete
--#include lane

if not readable(ARGV[1], ARGV[2]) or state_of_day(2) ~= '1' then return false end
return redis.call('BITCOUNT', KEYS[2])
