-- Keeps a name in a sorted set until an instant, and drops the names whose instant is past.
-- KEYS: a sorted set
-- ARGV: the name, its instant, the instant up to which names are dropped, the least seconds for the set to live

redis.call('ZADD', KEYS[1], 'GT', ARGV[2], ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[3])
if redis.call('TTL', KEYS[1]) < tonumber(ARGV[4]) then redis.call('EXPIRE', KEYS[1], ARGV[4]) end
return 1
