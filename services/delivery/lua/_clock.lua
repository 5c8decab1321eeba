-- Shared by every robot script: when the clock has jumped forward, the robot's times move with it,
-- so that no deadline comes nearer. args.jumps lists the recent jumps, each as {before, by}.
local ROBOT_TIMES = {'seen_at', 'worked_at', 'cleared_at', 'stopped_at', 'asked_at', 'clash_at'}
local COMMAND_TIMES = {'created_at', 'planned_at', 'handed_at', 'reported_at', 'expires_at',
                       'origin', 'words_end', 'given_at', 'heard_at', 'led_at', 'back_at'}

local function moved(record, names, by)
  for _, name in ipairs(names) do
    record[name] = record[name] and record[name] + by
  end
  return record
end

local function move_command(command, by)
  local cues = cjson.decode(part(command, 'cues') or '[]')
  for _, cue in ipairs(cues) do moved(cue, {'starts', 'ends'}, by) end
  save(moved(command, COMMAND_TIMES, by), {cues = cues[1] and cjson.encode(cues)})
  if part(command, 'job') then call('ZADD', keys.jobs, 'XX', 'INCR', by, entry(command.id)) end
end

-- `changed_at` tells which jumps the robot has yet to follow, so each moves it once.
local function follow_jumps(robot)
  if not (args.jumps and robot.changed_at) then return end
  local by = 0
  for _, jump in ipairs(args.jumps) do
    if robot.changed_at <= jump[1] and jump[1] < now - jump[2] / 2 then by = by + jump[2] end
  end
  if by == 0 then return end
  local changes = {changed_at = now}
  for _, name in ipairs(ROBOT_TIMES) do changes[name] = robot[name] and robot[name] + by end
  changes.halt = robot.halt and cjson.encode(moved(cjson.decode(robot.halt), {'since', 'ends'}, by))
  save(robot, changes)
  for _, id in ipairs(queued_ids()) do move_command(load_command(id), by) end
end

