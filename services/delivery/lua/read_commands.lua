-- Reads one of a robot's commands in full, or a page of them, newest first.
-- Keys: the robot's
-- Arguments:
--   robot          the robot's id
--   id             for one command: its id
--   before, limit  for a page: the command number to start below, and the page's size
-- Returns: command, plan and timeline; or commands; or refused
local function summary(command)
  local found = {now = now, sequence = part(command, 'sequence'), cues = part(command, 'cues')}
  for name, value in pairs(command) do found[name] = value end
  return found
end

return with_robot(function(robot)
  if args.id then
    local command = load_command(args.id)
    if not command then return {refused = 'not_found'} end
    return {command = summary(command), plan = part(command, 'plan'), timeline = timeline(command)}
  end
  local commands = {}
  for i, id in ipairs(call('ZREVRANGEBYSCORE', keys.history,
      args.before and '(' .. args.before or '+inf', '-inf', 'LIMIT', 0, args.limit)) do
    commands[i] = summary(load_command(id))
  end
  return {commands = commands}
end)
