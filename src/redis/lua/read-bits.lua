-- Reads bits of day bitmaps.
-- KEYS: lane, then a bitmap for each question
-- ARGV: generation, tick, then an offset for each question
-- Reply: 1 or 0 for each; nothing if the lane cannot be trusted
--#include lane

if not readable(ARGV[1], ARGV[2]) then return {} end
local bits = {}
for index = 2, #KEYS do
  bits[index - 1] = redis.call('HEXISTS', KEYS[1], KEYS[index]) * redis.call('GETBIT', KEYS[index], ARGV[index + 1])
end
return bits
