-- Lists a show as active, and wakes the workers that stand by to lead it.
-- Keys: recent, a zset of shows by time; active, a set of those that are not wound up
-- Arguments:
--   id    the show's id
--   most  how many shows to keep
-- Returns: surplus, the oldest that have ended and are beyond that number
call('ZADD', KEYS[1], 'NX', now, args.id)
call('SADD', KEYS[2], args.id)
announce({type = 'listed'})
local surplus = {}
for _, id in ipairs(call('ZRANGE', KEYS[1], 0, -args.most - 1)) do
  if call('SISMEMBER', KEYS[2], id) == 0 then surplus[#surplus + 1] = id end
end
return {surplus = surplus}
