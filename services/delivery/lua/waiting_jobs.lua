-- Finds the stories that no planner holds.
-- Keys, for each shard: jobs
-- Arguments: none
-- Returns, for each shard: count, of all its jobs; waiting, the oldest as {time, entry}
return each_shard(function(jobs)
  local count, waiting = call('ZCARD', jobs), {}
  local flat = count > 0 and call('ZRANGEBYSCORE', jobs, '-inf', now, 'WITHSCORES', 'LIMIT', 0, 10)
  for i = 1, flat and #flat or 0, 2 do waiting[#waiting + 1] = {tonumber(flat[i + 1]), flat[i]} end
  return {count = count, waiting = waiting}
end)
