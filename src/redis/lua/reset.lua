-- Starts a new generation in a lane, which makes all that it holds a miss.
-- KEYS: lane, applied
-- ARGV: installation, generation, tick, '1' to take the lane from another installation
-- Reply: 1, or 0 if the lane is another installation's

local owner = redis.call('HGET', KEYS[1], 'installation')
if owner and owner ~= ARGV[1] and ARGV[4] ~= '1' then return 0 end
-- This write comes first so that a server that is out of memory refuses the whole script.
redis.call('HSET', KEYS[1], 'generation', '0')
redis.call('DEL', KEYS[1], KEYS[2])
redis.call('HSET', KEYS[1], 'installation', ARGV[1], 'generation', ARGV[2], 'tick', ARGV[3], 'floor', '0')
return 1
