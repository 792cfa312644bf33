-- Takes items off the queue, and sets aside those that have a reason. Only the first to finish an item sets it aside.
-- KEYS: the stream, the stream of items set aside
-- ARGV: group, the most items set aside, then for each item its id, its text and a reason or ''

for index = 3, #ARGV, 3 do
  if ARGV[index + 2] ~= '' and #redis.call('XRANGE', KEYS[1], ARGV[index], ARGV[index]) > 0 then
    redis.call('XADD', KEYS[2], 'MAXLEN', '~', ARGV[2], '*', 'item', ARGV[index + 1], 'reason', ARGV[index + 2])
  end
  redis.call('XACK', KEYS[1], ARGV[1], ARGV[index])
  redis.call('XDEL', KEYS[1], ARGV[index])
end
return 1
