-- Shared by every robot script: whether a robot can still run a queued command, since its settings or
-- its agent may have changed.

-- The first of `wanted` that is among `others`; with `present` false, the first that is not.
local function first_of(wanted, others, present)
  local set = {}
  for _, value in ipairs(others) do set[value] = true end
  for _, value in ipairs(wanted) do
    if (set[value] or false) == present then return value end
  end
end

-- The profile that holds for a robot, and where it comes from: the one set for it, else the one
-- that it announces, else the default. `requested`, if given, takes the default's place.
local function profile_of(robot, requested)
  if robot.profile then return robot.profile, 'set' end
  local announced = cjson.decode(robot.announced or '{}').profile
  if announced then return announced, 'announced' end
  return requested or policy.default_profile, 'default'
end

-- Why the robot cannot run the command, or nil if it can.
local function incompatibility(robot, command)
  local agent = cjson.decode(robot.announced or '{}')
  local profile = profile_of(robot, command.pinned == 1 and command.profile)
  if profile ~= command.profile then
    return said('ends.other_profile', {planned = command.profile, profile = profile})
  end
  if command.state == 'queued' and command.edition and policy.editions ~= ''
      and not policy.editions:find(' ' .. profile .. '=' .. command.edition .. ' ', 1, true) then
    return said('ends.profile_edited', {profile = profile})
  end
  local uses = cjson.decode(command.uses)
  local own_list = cjson.decode(robot.disabled_by_profile or '{}')[profile]
  local disabled = first_of(uses.actions, own_list or cjson.decode(robot.disabled_actions or '[]'), true)
  if disabled then return said('ends.action_disabled', {action = disabled}) end
  for _, kind in ipairs({'skills', 'sensors'}) do
    local missing = agent[kind] and first_of(uses[kind], agent[kind], false)
    local code = kind == 'skills' and 'ends.skill_unannounced' or 'ends.sensor_unannounced'
    if missing then return said(code, {thing = missing}) end
  end
end

local function fail_if_incompatible(robot, command)
  -- A classic robot performs what it holds, whatever the service says, but must not get it again.
  local out_of_reach = command.owner == 'classic' and robot.redeliver ~= 'true' and not command.paced
  local detail = not out_of_reach and incompatibility(robot, command)
  if detail then finish(robot, command, 'failed', detail) end
  return detail
end

local function fail_incompatible_commands(robot)
  for _, command in ipairs(active_commands(robot)) do fail_if_incompatible(robot, command) end
end
