-- Adds an item to the queue unless it is full. If the client resends this, the item's idempotency key makes that harmless.
-- KEYS: the stream
-- ARGV: the most items, the item, the consumer group, 1 to check first that this server would keep the item
-- Reply: 1, 0 if full, or -1 if the server could lose the item

-- This reads INFO, because hosted servers often forbid CONFIG. A server that forbids INFO too counts as not durable.
local function shows(section, pattern)
  local info = redis.pcall('INFO', section)
  return type(info) == 'string' and string.find(info, pattern) ~= nil
end

if ARGV[4] == '1' then
  local outlivesCrash = shows('persistence', '\naof_enabled:1') or shows('replication', ',state=online')
  if not outlivesCrash or shows('memory', '\nmaxmemory:[1-9].*\nmaxmemory_policy:allkeys') then return -1 end
end
if redis.call('XLEN', KEYS[1]) >= tonumber(ARGV[1]) then return 0 end
-- The group is made here, because a worker could not make it once the queue has filled the server's memory.
if redis.call('EXISTS', KEYS[1]) == 0 then redis.call('XGROUP', 'CREATE', KEYS[1], ARGV[3], '0', 'MKSTREAM') end
redis.call('XADD', KEYS[1], '*', 'item', ARGV[2])
return 1
