-- Reads cached records. A bucket's field '' holds its generation, and a bucket of another generation counts as empty.
-- KEYS: lane, then the bucket of each user
-- ARGV: generation, tick, then each user
-- Reply: a record or nil for each user; nothing if the lane cannot be trusted
--#include lane

if not readable(ARGV[1], ARGV[2]) then return {} end
local records = {}
for index = 2, #KEYS do
  local found = redis.call('HMGET', KEYS[index], '', ARGV[index + 1])
  records[index - 1] = found[1] == ARGV[1] and found[2]
end
return records
