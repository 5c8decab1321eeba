-- Reads the counters for /metrics.
-- Keys, for each shard: totals, robots, due, jobs
-- Arguments: none
-- Returns, for each shard: totals, and the counts robots, busy and planning
return each_shard(function(totals, robots, due, jobs)
  local flat, counters = call('HGETALL', totals), {}
  for i = 1, #flat, 2 do counters[flat[i]] = tonumber(flat[i + 1]) end
  return {totals = counters, robots = call('ZCARD', robots), busy = call('ZCARD', due),
          planning = call('ZCARD', jobs)}
end)
