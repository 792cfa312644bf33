-- Shared: a window of presence is a set of offsets while it is small, and a bitmap once that takes less room.

local function is_bitmap(key)
  return redis.call('TYPE', key).ok == 'string'
end

local function holds(key, offset)
  return redis.call(is_bitmap(key) and 'GETBIT' or 'SISMEMBER', key, offset) == 1
end
