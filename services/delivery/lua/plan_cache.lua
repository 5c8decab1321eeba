-- Stores a cached plan, or drops one.
-- Keys: a shard's plans (hash, by digest) and plan_order (zset, by time)
-- Arguments:
--   digest  identifies the request
--   plan    its JSON; without it, the plan is dropped
-- Returns: nothing
if args.plan then
  call('HSET', KEYS[1], args.digest, args.plan)
  call('ZADD', KEYS[2], 'NX', now, args.digest)
else
  call('HDEL', KEYS[1], args.digest)
  call('ZREM', KEYS[2], args.digest)
end
