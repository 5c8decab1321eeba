-- Finds the work for a sweep, and changes nothing.
-- Keys, for each shard: due, ended, strangers, jobs
-- Arguments:
--   batch  the most to list of each kind
-- Returns, for each shard: the counts ended, strangers and jobs, and entries by their task in
--   tidy.lua
local function between(index, from, to)
  local found = call('ZRANGEBYSCORE', index, from, to, 'LIMIT', 0, args.batch)
  return found[1] and found
end

return each_shard(function(due, ended, strangers, jobs)
  if call('EXISTS', due, ended, strangers, jobs) == 0 then
    return {ended = 0, strangers = 0, jobs = 0}
  end
  return {
    ended = call('ZCARD', ended), strangers = call('ZCARD', strangers), jobs = call('ZCARD', jobs),
    -- No real deadline is beyond the horizon: the clock has gone backwards since it was set.
    settle = between(due, '-inf', now) or between(due, now + policy.horizon, '+inf'),
    forget_command = between(ended, '-inf', now - policy.history_age),
    forget_stranger = between(strangers, '-inf', now - policy.history_age),
  }
end)
