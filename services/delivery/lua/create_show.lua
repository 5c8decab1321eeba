-- Stores a new show, with the caller as its leader.
-- Keys: the show's hash, whose fields are
--   state, detail, ended_by, created_at, ended_at   as the API shows them
--   about, plan, score          JSON that never changes: the cast, the whole plan, and its beats
--   cued, cues, cues_at         how many steps have had their cue; JSON of those not over; when
--   taken                       1 once it has all its robots; only then is it accepted
--   closed                      1 once it has ended and every member is dismissed
--   members                     JSON: each member's progress
--   leader, led_at, lease       who gives the cues, when it last said so, and for how long that holds
-- Arguments:
--   fields  those that the caller makes
-- Returns: created, which is false if a show has this id already
if call('EXISTS', KEYS[1]) == 1 then return {created = false} end
for name, value in pairs(args.fields) do call('HSET', KEYS[1], name, value) end
call('HSET', KEYS[1], 'state', 'queued', 'created_at', now, 'led_at', now, 'cued', 0, 'cues', '[]')
call('PEXPIRE', KEYS[1], policy.horizon)
return {created = true}
