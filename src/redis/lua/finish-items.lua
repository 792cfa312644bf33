-- Takes items off the queue, and sets aside those that have a reason. Only the first to finish an item sets it aside.
-- KEYS: the stream, the stream of items set aside
-- ARGV: group, the most items set aside, then for each item its id, its text and a reason or ''

for index = 3, #ARGV, 3 do
  -- XACK comes first because a server that is out of memory lets a script finish if its first write needs no memory.
  redis.call('XACK', KEYS[1], ARGV[1], ARGV[index])
  if redis.call('XDEL', KEYS[1], ARGV[index]) == 1 and ARGV[index + 2] ~= '' then
    redis.call('XADD', KEYS[2], 'MAXLEN', '~', ARGV[2], '*', 'item', ARGV[index + 1], 'reason', ARGV[index + 2])
  end
end
return 1
