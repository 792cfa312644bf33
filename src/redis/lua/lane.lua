-- Shared: the checks of a lane's own record, which is always KEYS[1].

-- A reader may use the lane if it is of the reader's generation and has seen the reader's tick.
local function readable(generation, tick)
  local lane = redis.call('HMGET', KEYS[1], 'generation', 'tick')
  return lane[1] == generation and tonumber(lane[2]) >= tonumber(tick)
end

-- What was read from SQL before the floor could bring back something that has been removed since.
local function writable(generation, tick)
  local lane = redis.call('HMGET', KEYS[1], 'generation', 'floor')
  return lane[1] == generation and tonumber(lane[2]) <= tonumber(tick)
end

-- The lane lists its day bitmaps: '0' for one that has only the latest bits, '1' for a whole one. A key that it does
-- not list is left over from another generation; a listed key that is gone has expired or been evicted.
-- Both functions take the bitmap's index in KEYS.
local function state_of_day(index)
  return redis.call('EXISTS', KEYS[index]) == 1 and redis.call('HGET', KEYS[1], KEYS[index])
end

local function open_day(index, seconds)
  if state_of_day(index) then return end
  redis.call('SET', KEYS[index], '', 'EX', seconds)
  redis.call('HSET', KEYS[1], KEYS[index], '0')
end
