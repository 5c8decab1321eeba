-- args: robot; then id, for one command in full, or before and limit, for a page, newest first
local SUMMARY = {'robot', 'number', 'state', 'detail', 'kind', 'title', 'profile', 'emotion',
  'sequence', 'seconds', 'degraded', 'complete', 'durations', 'results', 'owner', 'node', 'note',
  'created_at', 'ended_at'}

local function summary(id)
  local found = {id = id}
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
