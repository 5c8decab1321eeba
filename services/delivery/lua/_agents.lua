-- Shared by every robot script: one agent at a time runs a robot. When another polls, the holder is
-- asked to poll anew. If it does, the newcomer is refused; if not, the newcomer takes its place.
--   robot.holder         '<owner> <instance>' of the agent that runs it; holder_name is for people
--   robot.asked_at       since when the holder has been asked, and has not answered
--   robot.newcomer_name  who caused that
--   robot.clash_at       when it was last asked, and did answer

local function identity()
  return args.owner .. ' ' .. (args.instance or '')
end

-- Whether the caller has the holder's agent id, on a copy of its journal or after a reboot.
local function is_twin(robot)
  return robot.holder and robot.holder ~= identity() and robot.holder:match('^%S+') == args.owner
end

local function is_present(robot)
  return now - (robot.seen_at or 0) < policy.presence_window
end

local function has_clash(robot, at)
  return robot.clash_at and math.abs(at - robot.clash_at) < policy.clash_window
end

local function in_use(robot)
  return {refused = 'robot_id_in_use', robot = robot.id, holder = robot.holder_name}
end

local function stop_asking(robot)
  call('HDEL', robot.key, 'asked_at')
  robot.asked_at = nil
end

local function note_answer(robot)
  local known = has_clash(robot, robot.asked_at)
  save(robot, {clash_at = robot.asked_at})
  stop_asking(robot)
  if not known and has_clash(robot, now) then publish(robot, {type = 'clash'}) end
end

local function take_over(robot, running)
  -- A copy of the journal does not know which steps were done after it was made.
  if running and running.owner == args.owner and is_twin(robot) then
    finish(robot, running, 'unconfirmed', said('ends.rebooted'), true)
  end
  if robot.asked_at then stop_asking(robot) end
  if robot.clash_at then call('HDEL', robot.key, 'clash_at') end
  save(robot, {holder = identity(), holder_name = args.name})
end

-- Nil if the polling agent runs the robot. Otherwise its reply: a refusal, or `contested` with
-- `again_in`. args.admitted says that an earlier poll of the same request found it the holder.
local function contest(robot)
  if robot.holder == identity() then
    if robot.asked_at and not args.admitted then note_answer(robot) end
    return
  end
  if args.admitted and robot.holder then return in_use(robot) end
  local first = first_command(robot)
  local running = first and first.state == 'running' and first
  if not (robot.holder and is_present(robot)) then return take_over(robot, running) end
  if not robot.asked_at or robot.asked_at > now then
    save(robot, {asked_at = now, newcomer_name = args.name})
    publish(robot, {type = 'contested'})
  end
  local clash = has_clash(robot, robot.asked_at)
  local left = robot.asked_at + ((clash or running) and policy.long_answer or policy.answer) - now
  if left <= 0 then return take_over(robot, running) end
  if clash then return in_use(robot) end
  -- An empty reply would tell a twin that its command is cancelled.
  return {stopped = robot.stopped == 1, contested = true, again_in = left, holder = robot.holder_name,
          idle = running and running.owner ~= args.owner}
end

