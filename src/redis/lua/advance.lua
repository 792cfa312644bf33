-- Advances a lane to the next tick, if it has every transaction that is being folded.
-- KEYS: lane, applied
-- ARGV: generation, the tick in SQL, then the id of each transaction
-- Reply: the ids that it lacks; nil if the lane does not have SQL's generation and tick

local tick = tonumber(ARGV[2])
local lane = redis.call('HMGET', KEYS[1], 'generation', 'tick')
-- A lane that is ahead has writes that SQL lost in a restore. A fold that died before its commit looks the same.
if lane[1] ~= ARGV[1] or tonumber(lane[2]) ~= tick then return false end

local missing = {}
for index = 3, #ARGV do
  if not redis.call('ZSCORE', KEYS[2], ARGV[index]) then missing[#missing + 1] = ARGV[index] end
end
if #missing > 0 then return missing end

redis.call('HSET', KEYS[1], 'tick', string.format('%d', tick + 1))
for index = 3, #ARGV do redis.call('ZREM', KEYS[2], ARGV[index]) end
-- A slow writer can list its transaction after the fold that took it, under the score -1 - tick: see write.lua. No fold
-- would remove that entry by its id, so it is dropped once it is 100 ticks old.
redis.call('ZREMRANGEBYSCORE', KEYS[2], string.format('%d', 99 - tick), '-1')
return missing
