-- Shared by every robot script: a command's deadlines and final states.
-- `results` has a letter for each step reported on: s started, d done, f failed, x stopped.

local function is_active(command)
  return command.state == 'queued' or command.state == 'running'
end

local function active_commands(robot)
  local commands = {}
  for i, id in ipairs(queued_ids()) do
    commands[i] = load_command(id)
  end
  return commands
end

local function first_command(robot)
  local id = queued_ids()[1]
  return id and load_command(id)
end

-- An agent that is handed a command may be frozen, so only its report shows that it works on it.
local function has_begun(command)
  return command.owner == 'classic' or command.paced == 1 or command.reported_at ~= nil
end

-- Gives a command its final state, and moves it from the queue to the bounded history.
-- `reported` is true if the robot itself said that it ended.
local function finish(robot, command, state, detail, reported)
  if command.state == 'running' then
    if reported then forget_halt(robot) else await_halt(robot, command) end
  end
  if command.state == 'running' and has_begun(command) then
    -- Waiting commands expire counting from `worked_at`, so a silent robot must not advance it.
    local last_sign = math.max(robot.worked_at or 0, robot.seen_at or 0)
    local silent = state == 'unconfirmed' or now - last_sign >= policy.presence_window
    save(robot, {worked_at = silent and last_sign or now})
  end
  save(command, {state = state, ended_at = now, detail = detail or ''})
  drop_parts(command, part_names(true))
  dequeue(command.id)
  call('ZREM', keys.jobs, entry(command.id))
  call('HINCRBY', keys.totals, state, 1)
  record_event(robot, command, {type = state, detail = detail})
  remember({ended = command.id, state = state, detail = detail, reported = reported})
  add_to_history(command)
  -- The sweep holds the bound over all robots. This holds it between two sweeps.
  if call('ZCARD', keys.history) - #queued_ids() > policy.history_size then
    local oldest = load_command(call('ZRANGE', keys.history, 0, 0)[1])
    if oldest and oldest ~= command and not is_active(oldest) then forget_command(oldest.id) end
  end
end

local function cancel_all(robot, detail)
  local commands = active_commands(robot)
  save(robot, {cleared_at = now})
  cut_off_remark(robot)
  for _, command in ipairs(commands) do finish(robot, command, 'cancelled', detail) end
  return #commands
end

-- The time that the steps not yet done take, and how many they are.
local function work_left(command)
  local duration, count = 0, 0
  for step, milliseconds in ipairs(cjson.decode(command.durations)) do
    if command.results:sub(step, step) ~= 'd' then
      duration, count = duration + milliseconds, count + 1
    end
  end
  return duration, count
end

-- When a waiting command's time to live runs out.
local function expiry(robot, command)
  return math.max(command.created_at, robot.worked_at or 0) + command.ttl
end

local function hand_out(robot, command, owner)
  save(command, {state = 'running', owner = owner, handed_at = now,
                 expires_at = expiry(robot, command)})
  record_event(robot, command, {type = 'running'})
  remember({handed = command.id, owner = owner, once = command.once})
  choose_timekeeper(robot, command, 0)
  if has_begun(command) then save(robot, {worked_at = now}) end
  return command
end

-- A leader that is there notes its looks, and a dead one is soon replaced.
local function is_unled(command)
  return now - (command.led_at or command.created_at) > policy.leader_refresh + 2 * policy.show_lease
end

-- Whether a member has had no chance to be heard, because the service or Redis was away.
local function is_cut_off(command)
  return command.show and (is_unled(command) or (command.back_at or 0) > (command.heard_at or 0))
end

-- A member of a show may wait for its cue for any time, as long as it and its leader are there.
local function member_deadline(command)
  local silent = math.max(command.heard_at or command.handed_at, command.reported_at or 0)
    + policy.member_silence
  local late = math.huge
  if holds_passage(command) or command.last_line > (command.line or 0) then
    late = math.max(command.given_at, command.reported_at or 0) + held_moves(command) + policy.grace
    if command.owner == 'classic' then silent = late end -- It does not poll while it moves.
  end
  local leaderless = (command.led_at or command.created_at) + policy.leader_patience
  local deadline = math.min(silent, late, leaderless)
  if deadline == leaderless then return deadline, 'failed', said('ends.leaderless') end
  if is_cut_off(command) then return deadline, 'unconfirmed', said('ends.outage') end
  return deadline, 'unconfirmed',
    said(deadline == late and 'ends.step_unreported' or 'ends.silent')
end

-- When a running command ends unless something happens first, and how.
local function running_deadline(command)
  if command.show then return member_deadline(command) end
  local duration, count = work_left(command)
  local last_news = math.max(command.reported_at or command.handed_at, command.planned_at)
  if command.paced == 1 then
    -- The robot answers for the passage in its hands, and for asking again once the words end.
    last_news = math.max(last_news, command.given_at)
    duration = math.max(held_moves(command), command.words_end - last_news)
    if count == 0 and command.complete == 1 then return command.words_end, 'done' end
  elseif command.paced then
    duration = math.max(duration, command.origin + command.score_ms - last_news)
  end
  if count == 0 then
    return last_news + duration + policy.planning_patience, 'failed',
      said(command.kind == 'goal' and 'ends.goal_unplanned' or 'ends.story_unplanned')
  end
  local deadline = last_news + duration + policy.grace
  if command.owner ~= 'classic' and not command.reported_at then
    deadline = math.max(deadline, command.expires_at)
  end
  return deadline, 'unconfirmed', said('ends.unreported')
end

local function reset_after_clock_went_back(robot)
  local detail = said('ends.clock_went_back')
  for _, command in ipairs(active_commands(robot)) do
    finish(robot, command, command.state == 'running' and 'unconfirmed' or 'expired', detail)
  end
  save(robot, {changed_at = now, worked_at = now, cleared_at = now})
  call('HDEL', robot.key, 'seen_at')
  robot.seen_at = nil
end

-- Ends what is overdue, and returns the robot's next deadline if it has one.
local function apply_deadlines(robot)
  follow_jumps(robot)
  if now < (robot.changed_at or 0) - policy.clock_tolerance then reset_after_clock_went_back(robot) end
  local first = first_command(robot)
  if not first then return end
  if first.state == 'running' then
    local deadline, state, detail = running_deadline(first)
    if now < deadline then return deadline end
    finish(robot, first, state, detail)
  end
  local soonest
  for _, command in ipairs(active_commands(robot)) do
    local deadline = expiry(robot, command)
    if now >= deadline then
      finish(robot, command, 'expired', said(is_cut_off(command) and 'ends.outage' or 'ends.expired'))
    else
      soonest = math.min(soonest or deadline, deadline)
    end
  end
  return soonest
end

local function reschedule(robot)
  local deadline = apply_deadlines(robot)
  if deadline then
    call('ZADD', keys.due, deadline, robot.id)
  else
    call('ZREM', keys.due, robot.id)
  end
end

-- Runs `change` between two passes over the robot's deadlines. If nothing happened, it writes nothing.
local function with_robot(change)
  local robot, before = load_robot(), #published
  apply_deadlines(robot)
  local reply = change(robot)
  if #published > before and call('EXISTS', robot.key) == 1 then
    save(robot, {changed_at = now})
    reschedule(robot)
  end
  return reply
end

-- Cancels the robot's commands, and refuses new ones until it is resumed. Returns their count.
local function latch(robot, stop_id, at)
  register(robot, true)
  at = math.max(at, (robot.latched_at or 0) + 1) -- It rises, whatever a new primary's clock says.
  save(robot, {stopped = 1, stop_id = stop_id, latched_at = at})
  remember({stopped = stop_id, at = at})
  local cancelled = cancel_all(robot, said('ends.stopped'))
  publish(robot, {type = 'stopped'})
  return cancelled
end

local function token_is_valid(robot)
  if robot.token then return robot.token == args.token end
  return not policy.require_tokens
end
