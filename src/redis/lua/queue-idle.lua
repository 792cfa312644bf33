-- Says whether the queue's oldest item has waited for so long, while no worker has taken any.
-- KEYS: the stream
-- ARGV: the consumer group, the time in milliseconds
-- Reply: 1 or 0

local oldest = redis.call('XRANGE', KEYS[1], '-', '+', 'COUNT', 1)[1]
local ms = tonumber(ARGV[2])
local time = redis.call('TIME')
if not oldest or time[1] * 1000 + time[2] / 1000 - tonumber(string.match(oldest[1], '^%d+')) < ms then return 0 end
-- XINFO gives each consumer as labels and values in turn. The sixth item is its idle time.
for _, consumer in ipairs(redis.call('XINFO', 'CONSUMERS', KEYS[1], ARGV[1])) do
  if consumer[6] < ms then return 0 end
end
return 1
