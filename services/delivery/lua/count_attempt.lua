-- Counts an attempt at a password before it is checked, so that attempts at once gain nothing.
-- Keys: the counter
-- Arguments:
--   most   how many may be wrong
--   pause  how long the count lasts after the last one
-- Returns: left, the attempts after this one; or wait, the seconds until there is another
local counter = KEYS[1]
if tonumber(call('GET', counter) or 0) >= args.most then
  return {wait = math.max(1, math.ceil(call('PTTL', counter) / 1000))}
end
local made = call('INCR', counter)
call('PEXPIRE', counter, args.pause)
return {left = args.most - made}
