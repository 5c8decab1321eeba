-- Takes or renews the lease on a show, and stores how far it has come. A leader that was replaced
-- changes nothing.
-- Keys: the show's hash; see create_show.lua
-- Arguments:
--   leader   the caller's token
--   claim    take the lease if it has run out
--   taken    the show has all its robots now
--   changes  fields to store
--   cues     with `changes`: those under way, as JSON; each has a `delay` once it has begun
--   fresh    the cues to announce
-- Returns: leads; and state, unless there is no such show
local state, leader, led_at, lease = unpack(call('HMGET', KEYS[1], 'state', 'leader', 'led_at', 'lease'))
if not state then return {leads = false} end
local age = now - led_at
local lapsed = age >= tonumber(lease) or age < -policy.clock_tolerance
if leader ~= args.leader and not (args.claim and lapsed) then return {leads = false, state = state} end
call('HSET', KEYS[1], 'leader', args.leader, 'led_at', now, 'lease', policy.show_lease)
if args.taken then call('HSET', KEYS[1], 'taken', 1) end
if args.changes and (state == 'queued' or state == 'running') then
  for name, value in pairs(args.changes) do call('HSET', KEYS[1], name, value) end
  call('HSET', KEYS[1], 'cues', args.cues, 'cues_at', now)
  for _, cue in ipairs(args.fresh) do
    cue.type = 'cue'
    announce(cue)
  end
  announce({type = 'changed'})
end
return {leads = true, state = state}
