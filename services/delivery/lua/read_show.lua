-- Reads a show.
-- Keys: the show's hash; see create_show.lua
-- Arguments:
--   names  the fields to read
-- Returns: those that it has, and now
local found = {now = now}
for place, value in ipairs(call('HMGET', KEYS[1], unpack(args.names))) do
  found[args.names[place]] = value or nil
end
return found
