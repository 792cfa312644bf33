-- A process can read a user's row, stall, and write it to Redis after the user was erased or the day revoked. To stop
-- that, the fold of a removal stores its tick as the lane's floor, and the lane refuses writes that read SQL at a lower
-- tick. The lane also forgets which transactions have reached it, so that they are all applied again in order.
-- KEYS: lane, applied
-- ARGV: generation, the new floor
-- Reply: 1, or 0 if the lane is of another generation

if redis.call('HGET', KEYS[1], 'generation') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], 'floor', ARGV[2])
redis.call('DEL', KEYS[2])
return 1
