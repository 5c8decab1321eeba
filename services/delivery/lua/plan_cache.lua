-- Reads a cached plan, or stores one and drops the oldest.
-- Keys: plans, plan_order
-- Arguments:
--   digest      identifies the request
--   plan, size  to store one: its JSON, and the most plans to keep
-- Returns: plan, if one was asked for and found
if not args.plan then return {plan = call('HGET', key('plans'), args.digest) or nil} end
if call('HSET', key('plans'), args.digest, args.plan) == 1 then
  call('LPUSH', key('plan_order'), args.digest)
end
while call('LLEN', key('plan_order')) > args.size do
  call('HDEL', key('plans'), call('RPOP', key('plan_order')))
end
return {}
