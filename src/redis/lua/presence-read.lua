-- Reads the live windows of one shard of a room.
-- KEYS: the windows
-- ARGV: 'count', 'has' and an offset, or 'list'
-- Reply: for each window, a count, 1 or 0, or its contents: the bytes of a bitmap or a list of offsets
--#include window

local replies = {}
for index = 1, #KEYS do
  if ARGV[1] == 'has' then
    replies[index] = holds(index, ARGV[2]) and 1 or 0
  elseif is_bitmap(index) then
    replies[index] = ARGV[1] == 'count' and redis.call('BITCOUNT', KEYS[index]) or redis.call('GET', KEYS[index])
  else
    replies[index] = ARGV[1] == 'count' and redis.call('SCARD', KEYS[index]) or redis.call('SMEMBERS', KEYS[index])
  end
end
return replies
