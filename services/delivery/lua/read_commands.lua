-- Reads one of a robot's commands in full, or a page of them, newest first.
-- Keys: history:<robot>, command:<id>, timeline:<id>
-- Arguments:
--   robot          the robot's id
--   id             for one command: its id
--   before, limit  for a page: the command number to start below, and the page's size
-- Returns: command, plan and timeline; or commands; or refused
local SUMMARY = {'robot', 'number', 'state', 'detail', 'kind', 'title', 'profile', 'emotion',
  'sequence', 'seconds', 'degraded', 'complete', 'durations', 'results', 'owner', 'node', 'note',
  'created_at', 'ended_at', 'cues'}

local function summary(id)
  local found = {id = id, now = now}
  for i, value in ipairs(call('HMGET', key('command', id), unpack(SUMMARY))) do
    found[SUMMARY[i]] = value or nil
  end
  return found
end

return with_robot(args.robot, function(robot)
  if args.id then
    local command = own_command(robot, args.id)
    if not command then return {refused = 'not_found'} end
    return {command = summary(args.id), plan = call('HGET', command.key, 'plan'),
            timeline = call('LRANGE', key('timeline', args.id), 0, -1)}
  end
  local commands = {}
  for i, id in ipairs(call('ZREVRANGEBYSCORE', key('history', robot.id),
      args.before and '(' .. args.before or '+inf', '-inf', 'LIMIT', 0, args.limit)) do
    commands[i] = summary(id)
  end
  return {commands = commands}
end)
