-- Counts a client's submissions in the minute that began with its first one.
-- Keys: the client's counter
-- Arguments:
--   limit  the most submissions in a minute
-- Returns: nothing, or refused and retry_after
local counter = KEYS[1]
local left = call('PTTL', counter)
if left <= 0 or left > 60000 then
  call('SET', counter, 1, 'PX', 60000)
elseif tonumber(call('GET', counter)) >= args.limit then
  return {refused = 'rate_limited', retry_after = math.ceil(left / 1000)}
else
  call('INCR', counter)
end
return {}
