-- Shared functions on a lane's own state. That is the hash at KEYS[1], with these fields:
--   installation  the database that the lane belongs to
--   generation    what was written under another generation counts as missing
--   tick          the latest fold whose changes the lane is known to have
--   floor         the lowest tick at which a write may have read SQL: see fence.lua
--   and one for each day bitmap, named after its key: '0' if it has only the latest bits, '1' once it is complete

-- A reader may use the lane if it is of the reader's generation and has seen the reader's tick.
local function readable(generation, tick)
  local lane = redis.call('HMGET', KEYS[1], 'generation', 'tick')
  return lane[1] == generation and tonumber(lane[2]) >= tonumber(tick)
end

-- A write that read SQL at a tick below the floor could bring back something that has been removed since.
local function writable(generation, tick)
  local lane = redis.call('HMGET', KEYS[1], 'generation', 'floor')
  return lane[1] == generation and tonumber(lane[2]) <= tonumber(tick)
end

-- '0', '1', or false for a bitmap that must not be used. One that the lane does not list is left over from another
-- generation, and one that is listed but gone has expired or been evicted. `index` is the bitmap's place in KEYS.
local function state_of_day(index)
  return redis.call('EXISTS', KEYS[index]) == 1 and redis.call('HGET', KEYS[1], KEYS[index])
end

-- Starts the bitmap empty, unless it can be used as it is.
local function open_day(index, seconds)
  if state_of_day(index) then return end
  redis.call('SET', KEYS[index], '', 'EX', seconds)
  redis.call('HSET', KEYS[1], KEYS[index], '0')
end
