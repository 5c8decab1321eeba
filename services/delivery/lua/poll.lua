-- Says what a robot should be doing, and hands it the next command if it is free.
-- An idle poll writes only to refresh a stale presence.
-- Keys: the robot's
-- Arguments:
--   robot      the robot's id
--   token      the digest of the token that the caller sent, if any
--   owner      who calls: 'classic' or 'agent:<id>'
--   announced  what the robot says of itself, as JSON
--   instance, name, admitted  for _agents.lua: which agent calls
-- Returns: stopped, and perhaps command, again_in (when time alone changes the reply) and asked (it
--   must poll anew), and what `add_speech` adds; or what `contest` returns; or refused
local classic = args.owner == 'classic'

local function note_presence(robot)
  local absence = now - (robot.seen_at or 0)
  local changed = robot.announced ~= args.announced
  if robot.left_at then
    call('HDEL', robot.key, 'left_at')
    if now - robot.left_at >= policy.comeback then absence = policy.presence_window end
    robot.left_at = nil
  end
  if not changed and absence < policy.presence_refresh then return end
  save(robot, {seen_at = now, announced = args.announced})
  register(robot)
  if changed then fail_incompatible_commands(robot) end
  if changed or absence >= policy.presence_window then publish(robot, {type = 'presence'}) end
end

-- An agent whose poll reply was lost never had the command, so it will never report on it.
local function confirm_if_never_received(robot)
  local halt = not classic and awaited_halt(robot, args.owner)
  if halt and halt.unheard and now - halt.since >= policy.first_report then
    confirm_halt(robot, halt)
  end
end

-- Only a new request shows that a member is there: a held one outlasts a robot's power.
local function note_member(robot, command)
  if args.admitted or now - (command.heard_at or 0) < policy.member_refresh then return end
  if not command.heard_at then publish(robot, {type = 'presence'}) end
  save(command, {heard_at = now})
end

local function current_command(robot)
  while true do
    local command = first_command(robot)
    if not command then return end
    if command.state == 'running' then
      return (not classic or command.paced or robot.redeliver == 'true') and command
    end
    local refusal = classic and command.classic_refusal
    if refusal then
      finish(robot, command, 'failed', refusal)
    elseif not fail_if_incompatible(robot, command) then
      local ready = command.complete == 1 or command.score_steps
        or not classic and command.durations ~= '[]'
      return ready and hand_out(robot, command, args.owner)
    end
  end
end

return with_robot(function(robot)
  if not token_is_valid(robot) then return {refused = 'robot_token_required'} end
  local contested = args.name and contest(robot)
  if contested then return contested end
  local reply = {stopped = robot.stopped == 1, asked = args.name and robot.asked_at and true}
  local first = first_command(robot)
  -- Another poller gets nothing while a command runs, and what it announces must not fail that.
  if first and first.state == 'running' and first.owner ~= args.owner then return reply end
  note_presence(robot)
  confirm_if_never_received(robot)
  add_speech(robot, reply)
  local command = current_command(robot)
  if not command then return reply end
  if command.show then note_member(robot, command) end
  local given_before = command.given
  local again = pace(robot, command, true)
  reply.again_in = again and again > now and again - now or nil
  if classic and command.paced and command.given == given_before
      and not (robot.redeliver == 'true' and holds_passage(command)) then
    return reply
  end
  if classic and command.paced then remember({handed = command.id, given = command.given}) end
  reply.command = {id = command.id, expires_in = math.max(0, command.expires_at - now)}
  if command.paced == 1 then
    reply.command.done, reply.command.given = moves_done(command), command.given
  end
  if command.show and not classic then
    -- Its first cue may be far off, and is fresh whenever it comes.
    reply.command.expires_in, reply.command.shown = policy.leader_patience, command.shown
    reply.command.performance = part(command, 'performance')
  end
  local names = classic and {'sequence', 'emotion', 'created_at'}
    or {'steps', 'routine', 'rest', 'profile', 'complete', command.paced == 0 and 'performance' or nil}
  for _, name in ipairs(names) do reply.command[name] = command[name] or part(command, name) end
  return reply
end)
