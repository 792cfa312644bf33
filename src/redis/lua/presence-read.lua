-- Reads the live windows of one shard of a room.
-- KEYS: the windows
-- ARGV: 'count', 'has' and an offset, or 'list'
-- Reply: for each window, a count, 1 or 0, or its contents: the bytes of a bitmap or a list of offsets
--#include window

local replies = {}
for index, key in ipairs(KEYS) do
  if ARGV[1] == 'has' then replies[index] = holds(key, ARGV[2]) and 1 or 0
  elseif ARGV[1] == 'count' then replies[index] = redis.call(is_bitmap(key) and 'BITCOUNT' or 'SCARD', key)
  else replies[index] = redis.call(is_bitmap(key) and 'GET' or 'SMEMBERS', key) end
end
return replies
