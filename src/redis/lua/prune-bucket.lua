-- Frees the given records if they have not changed, or the whole bucket if it is of another generation.
-- KEYS: lane, bucket
-- ARGV: pairs of a user and their record
-- Reply: 1 if the bucket is gone

if redis.call('HGET', KEYS[2], '') == redis.call('HGET', KEYS[1], 'generation') then
  for index = 1, #ARGV, 2 do
    if redis.call('HGET', KEYS[2], ARGV[index]) == ARGV[index + 1] then redis.call('HDEL', KEYS[2], ARGV[index]) end
  end
  if redis.call('HLEN', KEYS[2]) > 1 then return 0 end
end
return redis.call('DEL', KEYS[2])
