-- Stores or removes a schedule, unless it has changed since the caller read it.
-- Keys: records (a hash), due (active ones, by when to look at them), ended (by when they did)
-- Arguments:
--   id          the schedule's id
--   seen        its record as the caller read it; left out for a new one
--   record      the new record; left out to remove it
--   due         when it fires, if it is active
--   ended       it will not fire again
--   most        how many may be active or paused
--   most_ended  how many that have ended are kept
-- Returns: stored, or full, or neither if it has changed
local records, due, ended = unpack(KEYS)
if call('HGET', records, args.id) ~= (args.seen or false) then return {} end
if not args.seen and call('HLEN', records) - call('ZCARD', ended) >= args.most then
  return {full = true}
end
if args.record then
  call('HSET', records, args.id, args.record)
else
  call('HDEL', records, args.id)
end
if args.due then call('ZADD', due, args.due, args.id) else call('ZREM', due, args.id) end
if args.ended then
  call('ZADD', ended, 'NX', now, args.id)
  for _, id in ipairs(call('ZRANGE', ended, 0, -args.most_ended - 1)) do
    call('HDEL', records, id)
    call('ZREM', ended, id)
  end
else
  call('ZREM', ended, args.id)
end
announce({type = 'changed'})
return {stored = true}
