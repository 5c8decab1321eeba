-- Whether a command still fits its robot, whose settings or agent may have changed since.

local function first_of(wanted, others, present)
  local set = {}
  for _, value in ipairs(others) do set[value] = true end
  for _, value in ipairs(wanted) do
    if (set[value] or false) == present then return value end
  end
end

local function misfit(robot, command)
  local agent = cjson.decode(robot.announced or '{}')
  local profile = robot.profile or agent.profile
    or command.pinned == 1 and command.profile or policy.default_profile
  if profile ~= command.profile then
    return 'It was planned for ' .. command.profile .. ', but the robot is a ' .. profile .. '.'
  end
  local uses = cjson.decode(command.uses)
  local disabled = first_of(uses.actions, cjson.decode(robot.disabled_actions or '[]'), true)
  if disabled then return 'Action ' .. disabled .. ' is disabled for this robot.' end
  for _, kind in ipairs({'skills', 'sensors'}) do
    local missing = agent[kind] and first_of(uses[kind], agent[kind], false)
    if missing then return 'The robot does not announce ' .. missing .. ' among its ' .. kind .. '.' end
  end
end

local function fail_if_misfit(robot, command)
  -- A classic robot performs what it holds, whatever the service says, but must not get it again.
  local out_of_reach = command.owner == 'classic' and robot.redeliver ~= 'true'
  local detail = not out_of_reach and misfit(robot, command)
  if detail then finish(robot, command, 'failed', detail) end
  return detail
end

local function fail_misfits(robot)
  for _, command in ipairs(active_commands(robot)) do fail_if_misfit(robot, command) end
end
