-- Ends a show. One that has ended keeps its end.
-- Keys: the show's hash; see create_show.lua
-- Arguments:
--   state, detail, ended_by  how it ends, why, and through which robot
--   members                  with those or later, once all are dismissed: their last progress
-- Returns: nothing
local state = call('HGET', KEYS[1], 'state')
if not state then return {} end
if args.members and call('HEXISTS', KEYS[1], 'closed') == 0 then
  call('HSET', KEYS[1], 'members', args.members, 'closed', 1)
  call('PEXPIRE', KEYS[1], policy.history_age)
end
if args.state and (state == 'queued' or state == 'running') then
  call('HSET', KEYS[1], 'state', args.state, 'detail', args.detail or '',
       'ended_by', args.ended_by or '', 'ended_at', now, 'cues', '[]')
end
announce({type = 'changed'})
return {}
