-- Shared by every robot script: whether a robot has confirmed that it let go of a command.
--   robot.halt_state  'sent', 'finishing' or 'confirmed'; unset if the robot ended its last command
--   robot.halt        JSON: that command's id and owner, and what a classic robot still performs

local function forget_halt(robot)
  if robot.halt_state then call('HDEL', robot.key, 'halt_state', 'halt') end
  robot.halt_state, robot.halt = nil, nil
end

-- The service ends a running command, which the robot may go on with.
local function await_halt(robot, command)
  if holds_nothing(command) then return forget_halt(robot) end
  local halt = {command = command.id, owner = command.owner, since = now,
                unheard = not command.reported_at}
  if command.owner == 'classic' then
    local duration, actions = held_moves(command)
    halt.sequence, halt.passage = cjson.encode(actions), command.paced and moves_done(command) + 1
    -- With `redeliver`, the copy that reached the robot may be the latest.
    local received = robot.redeliver == 'true' and now or command.given_at or command.handed_at
    halt.ends = received + duration
  end
  save(robot, {halt_state = halt.ends and 'finishing' or 'sent', halt = cjson.encode(halt)})
end

-- The halt that `owner` has yet to confirm, if any.
local function awaited_halt(robot, owner)
  if robot.halt_state ~= 'sent' and robot.halt_state ~= 'finishing' then return end
  local halt = cjson.decode(robot.halt)
  return halt.owner == owner and halt or nil
end

local function confirm_halt(robot, halt)
  save(robot, {halt_state = 'confirmed'})
  publish(robot, {type = 'halted', command_id = halt.command})
end

-- For a reply. Nil while a command runs.
local function halt_of(robot)
  local first = queued_ids()[1]
  if first and load_command(first).state == 'running' then return end
  local halt = cjson.decode(robot.halt or '{}')
  return {state = robot.halt_state or 'idle', command = halt.command, sequence = halt.sequence,
          left = halt.ends and math.max(0, halt.ends - now)}
end

