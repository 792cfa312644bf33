-- Records a heartbeat or a leave. Afterwards the user is in one window only: that of their most recently seen device.
-- KEYS: the five live windows, oldest first, then the device hash of each
-- ARGV: 'heartbeat', 'leave' or 'leave-all'; the user's offset in the shard; the device; the number of the oldest window;
--       seconds to live; the most devices that are kept for a user
-- Reply: 1
--#include window

local SET_MEMBERS = 2048
local action, offset, device, oldest, seconds = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4]), ARGV[5]

local function add(index)
  if is_bitmap(index) then
    redis.call('SETBIT', KEYS[index], offset, 1)
  elseif redis.call('SADD', KEYS[index], offset) == 1 and redis.call('SCARD', KEYS[index]) > SET_MEMBERS then
    local members = redis.call('SMEMBERS', KEYS[index])
    redis.call('DEL', KEYS[index])
    for _, member in ipairs(members) do redis.call('SETBIT', KEYS[index], member, 1) end
  end
  redis.call('EXPIRE', KEYS[index], seconds)
end

local function remove(index)
  if is_bitmap(index) then redis.call('SETBIT', KEYS[index], offset, 0) else redis.call('SREM', KEYS[index], offset) end
end

-- The index of the window that the user was in, if any.
local was
for index = 5, 1, -1 do
  if holds(index, offset) then was = index break end
end

-- By device, the index of the window in which it was last seen. A user who has never named a device has no entry in the
-- hash, and counts as having the one device ''.
local devices = {}
local old_hash = was and 5 + was
local listed = was and redis.call('HGET', KEYS[old_hash], offset)
if listed then
  for window, name in string.gmatch(listed, '(%d+) ([^\n]*)\n') do
    local index = tonumber(window) - oldest + 1
    if index >= 1 then devices[name] = math.min(index, 5) end
  end
elseif was then
  devices[''] = was
end

-- The fourth window is the present one. The fifth is written by processes whose clocks are ahead.
if action == 'heartbeat' then devices[device] = math.max(4, devices[device] or 0)
elseif action == 'leave' then devices[device] = nil
else devices = {} end

local names = {}
for name in pairs(devices) do names[#names + 1] = name end
table.sort(names, function(a, b) return devices[a] > devices[b] end)
local is = names[1] and devices[names[1]]

if is and is ~= was then add(is) end
if was and is ~= was then remove(was) end
if listed then redis.call('HDEL', KEYS[old_hash], offset) end
if #names > 1 or (is and names[1] ~= '') then
  local new_hash, lines = 5 + is, {}
  for index = 1, math.min(#names, tonumber(ARGV[6])) do
    lines[index] = string.format('%d', devices[names[index]] + oldest - 1) .. ' ' .. names[index] .. '\n'
  end
  redis.call('HSET', KEYS[new_hash], offset, table.concat(lines))
  redis.call('EXPIRE', KEYS[new_hash], seconds)
end
return 1
