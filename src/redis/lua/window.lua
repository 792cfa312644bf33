-- Shared: a window of presence is a set of offsets while it is small, and a bitmap once that takes less room.
-- Both functions take the window's index in KEYS.

local function is_bitmap(index)
  return redis.call('TYPE', KEYS[index]).ok == 'string'
end

local function holds(index, offset)
  if is_bitmap(index) then return redis.call('GETBIT', KEYS[index], offset) == 1 end
  return redis.call('SISMEMBER', KEYS[index], offset) == 1
end
