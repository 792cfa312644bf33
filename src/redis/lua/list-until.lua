-- Lists a member until an instant, and drops those whose instant is past.
-- KEYS: a sorted set
-- ARGV: member, until, drop up to, seconds for the set to live at least

redis.call('ZADD', KEYS[1], 'GT', ARGV[2], ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[3])
if redis.call('TTL', KEYS[1]) < tonumber(ARGV[4]) then redis.call('EXPIRE', KEYS[1], ARGV[4]) end
return 1
