-- Stores the records that are newer than those cached, changes bits, and lists the SQL transactions that have thereby
-- reached the lane.
-- KEYS: lane, applied, the bucket of each record, then each day bitmap, and scratch if there is any of those
-- ARGV: generation, tick, seconds for a bitmap to live, the ids of transactions joined by spaces, the number of records,
--       the records (each: the user's length in 1 byte, the user, the record's length in 4 bytes, the record),
--       then each bitmap's changes (4 bytes each: an offset to set, or -1 minus an offset to clear),
--       or else a stretch of bits to set (4 bytes with 2^30 plus the number of its first byte, then its bytes)
-- Reply: 1, or 0 if refused
--#include lane

local generation, records = ARGV[1], tonumber(ARGV[5])
if not writable(generation, ARGV[2]) then return 0 end

-- A record starts with its version, seven bits to a byte.
local function version_of(record)
  local version, scale = 0, 1
  for at = 1, 8 do
    local byte = string.byte(record, at)
    version = version + byte % 128 * scale
    if byte < 128 then break end
    scale = scale * 128
  end
  return version
end

-- Reads four bytes, lowest first. It is done by hand because Aliyun's proxy restricts the library functions for it.
local function number_at(bytes, at)
  local first, second, third, fourth = string.byte(bytes, at, at + 3)
  return first + 256 * (second + 256 * (third + 256 * fourth))
end

local packed, at = ARGV[6], 1
for index = 3, 2 + records do
  local length_at = at + 1 + string.byte(packed, at)
  local user = string.sub(packed, at + 1, length_at - 1)
  at = length_at + 4 + number_at(packed, length_at)
  local record = string.sub(packed, length_at + 4, at - 1)
  local found = redis.call('HMGET', KEYS[index], '', user)
  if found[1] ~= generation then
    redis.call('DEL', KEYS[index])
    redis.call('HSET', KEYS[index], '', generation, user, record)
  elseif not found[2] or version_of(found[2]) < version_of(record) then
    redis.call('HSET', KEYS[index], user, record)
  end
end

local function add_stretch(index, first_byte, bytes)
  local scratch, seconds = #KEYS, redis.call('TTL', KEYS[index])
  redis.call('SET', KEYS[scratch], '')
  redis.call('SETRANGE', KEYS[scratch], first_byte, bytes)
  redis.call('BITOP', 'OR', KEYS[index], KEYS[index], KEYS[scratch])
  redis.call('DEL', KEYS[scratch])
  -- BITOP has made the key anew, without its expiry.
  redis.call('EXPIRE', KEYS[index], seconds > 0 and seconds or ARGV[3])
end

for index = 3 + records, #KEYS - 1 do
  local changes = ARGV[index + 4 - records]
  open_day(index, ARGV[3])
  local first = number_at(changes, 1)
  if first >= 1073741824 and first < 2147483648 then
    add_stretch(index, first - 1073741824, string.sub(changes, 5))
  else
    for position = 1, #changes, 4 do
      local offset = number_at(changes, position)
      if offset >= 2147483648 then offset = offset - 4294967296 end
      redis.call('SETBIT', KEYS[index], offset < 0 and -1 - offset or offset, offset < 0 and '0' or '1')
    end
  end
end

-- A transaction is listed with its tick as the score, until a fold takes it. One that stays listed is a sign that SQL has
-- lost it. But if a fold has passed since this writer read SQL, that fold may have taken the transaction already. It then
-- gets a negative score, so that it is not mistaken for a lost one.
local score = ARGV[2]
if tonumber(score) < tonumber(redis.call('HGET', KEYS[1], 'tick')) then score = string.format('%d', -1 - tonumber(score)) end
for transactionId in string.gmatch(ARGV[4], '%S+') do redis.call('ZADD', KEYS[2], score, transactionId) end
return 1
