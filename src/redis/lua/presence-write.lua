-- A heartbeat or a leave. The user ends up in the window of their latest device alone.
-- KEYS: the five live windows, oldest first, then the device hash of each
-- ARGV: 'beat', 'leave' or 'leave-all'; offset; device; the number of the oldest window; seconds to live; most devices
--#include window

local SET_MEMBERS = 2048
local action, offset, device, oldest, seconds = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4]), ARGV[5]

local function add(key)
  if is_bitmap(key) then
    redis.call('SETBIT', key, offset, 1)
  elseif redis.call('SADD', key, offset) == 1 and redis.call('SCARD', key) > SET_MEMBERS then
    local members = redis.call('SMEMBERS', key)
    redis.call('DEL', key)
    for _, member in ipairs(members) do redis.call('SETBIT', key, member, 1) end
  end
  redis.call('EXPIRE', key, seconds)
end

local function remove(key)
  if is_bitmap(key) then redis.call('SETBIT', key, offset, 0) else redis.call('SREM', key, offset) end
end

local was
for index = 5, 1, -1 do
  if holds(KEYS[index], offset) then was = index break end
end

-- Each device with the index of its window. A user who has named none has no entry in the hash.
local devices = {}
local listed = was and redis.call('HGET', KEYS[5 + was], offset)
if listed then
  for window, name in string.gmatch(listed, '(%d+) ([^\n]*)\n') do
    local index = tonumber(window) - oldest + 1
    if index >= 1 then devices[name] = math.min(index, 5) end
  end
elseif was then
  devices[''] = was
end

if action == 'beat' then devices[device] = math.max(4, devices[device] or 0)
elseif action == 'leave' then devices[device] = nil
else devices = {} end

local names = {}
for name in pairs(devices) do names[#names + 1] = name end
table.sort(names, function(a, b) return devices[a] > devices[b] end)
local is = names[1] and devices[names[1]]

if is and is ~= was then add(KEYS[is]) end
if was and is ~= was then remove(KEYS[was]) end
if listed then redis.call('HDEL', KEYS[5 + was], offset) end
if #names > 1 or (is and names[1] ~= '') then
  local lines = {}
  for index = 1, math.min(#names, tonumber(ARGV[6])) do
    lines[index] = string.format('%d', devices[names[index]] + oldest - 1) .. ' ' .. names[index] .. '\n'
  end
  redis.call('HSET', KEYS[5 + is], offset, table.concat(lines))
  redis.call('EXPIRE', KEYS[5 + is], seconds)
end
return 1
