-- Hands out the schedules that are due. One that is not settled within its lease is due again.
-- Keys: records, due, as in put_schedule.lua
-- Arguments:
--   lease  how long the caller has them to itself
--   most   how many to hand out; 0 only tells the time
-- Returns: now, records, and `next`, when the next is due, if any is active
local records, due = unpack(KEYS)
local claimed = {}
for _, id in ipairs(call('ZRANGEBYSCORE', due, '-inf', now, 'LIMIT', 0, args.most)) do
  local record = call('HGET', records, id)
  if record then
    claimed[#claimed + 1] = record
    call('ZADD', due, now + args.lease, id)
  else
    call('ZREM', due, id)
  end
end
return {now = now, records = claimed, next = tonumber(call('ZRANGE', due, 0, 0, 'WITHSCORES')[2] or '')}
