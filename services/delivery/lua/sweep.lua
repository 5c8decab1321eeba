-- Ends the overdue commands of robots that never poll, and forgets what is old.
-- Keys: due, ended, strangers, and the robots and commands that they list
-- Arguments:
--   batch  the most to do of each kind
-- Returns: more, if another run has work
local more = false

local function each_between(index, from, to, act)
  local ids = call('ZRANGEBYSCORE', key(index), from, to, 'LIMIT', 0, args.batch)
  for _, id in ipairs(ids) do act(id) end
  more = more or #ids == args.batch
end

local function settle(id) reschedule(load_robot(id)) end

each_between('due', '-inf', now, settle)
-- No real deadline is this far off: the clock has gone backwards since it was set.
each_between('due', now + policy.horizon, '+inf', settle)
each_between('ended', '-inf', now - policy.history_age, forget_command)
each_between('strangers', '-inf', now - policy.history_age, forget_if_idle)
return {more = more}
