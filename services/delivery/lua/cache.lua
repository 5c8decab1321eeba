-- Reads or keeps a plan. `plans` is a hash by digest, and `plan_order` the digests, newest first.
-- args: digest; to keep one, also plan and size
if not args.plan then return {plan = call('HGET', key('plans'), args.digest) or nil} end
if call('HSET', key('plans'), args.digest, args.plan) == 1 then
  call('LPUSH', key('plan_order'), args.digest)
end
while call('LLEN', key('plan_order')) > args.size do
  call('HDEL', key('plans'), call('RPOP', key('plan_order')))
end
return {}
