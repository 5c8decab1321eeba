-- Finds the work for a sweep, and keeps the clock's jumps, by which the history must not age.
-- Keys, for each shard: due, ended, strangers, jobs, totals, and jumps: a zset of '<before> <by>',
--   by the time after each
-- Arguments:
--   batch  the most to list of each kind
-- Returns, for each shard: the counts ended, bytes, strangers and jobs, and entries by their task
--   in tidy.lua
local function between(index, from, to)
  local found = call('ZRANGEBYSCORE', index, from, to, 'LIMIT', 0, args.batch)
  return found[1] and found
end

local function note_jump(jumps, before, by)
  -- Each process measures a jump a little differently.
  local slack = math.min(by / 2, policy.presence_window)
  if call('ZCOUNT', jumps, before + by - slack, before + by + slack) == 0 then
    call('ZADD', jumps, before + by, string.format('%.0f %.0f', before, by))
  end
end

local function skipped_time(jumps)
  for _, jump in ipairs(args.jumps or {}) do note_jump(jumps, jump[1], jump[2]) end
  local skipped = 0
  for _, jump in ipairs(call('ZRANGE', jumps, 0, -1)) do
    local before, by = jump:match('(%S+) (%S+)')
    -- The clock has gone back again, or all from before the jump is old by now.
    if now < before + by / 2 or now > before + by + policy.history_age then
      call('ZREM', jumps, jump)
    else
      skipped = skipped + by
    end
  end
  return skipped
end

return each_shard(function(due, ended, strangers, jobs, totals, jumps)
  if call('EXISTS', due, ended, strangers, jobs) == 0 then
    return {ended = 0, bytes = 0, strangers = 0, jobs = 0}
  end
  local old = now - policy.history_age - skipped_time(jumps)
  return {
    bytes = tonumber(call('HGET', totals, 'history_bytes')) or 0,
    ended = call('ZCARD', ended), strangers = call('ZCARD', strangers), jobs = call('ZCARD', jobs),
    -- No real deadline is beyond the horizon: the clock has gone backwards since it was set.
    settle = between(due, '-inf', now) or between(due, now + policy.horizon, '+inf'),
    forget_command = between(ended, '-inf', old),
    forget_stranger = between(strangers, '-inf', old),
  }
end)
