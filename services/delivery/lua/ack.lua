-- Takes a robot's report. Reports may repeat or overtake each other; a result never goes back.
-- Keys: robot:<robot>, queue:<robot>, command:<id>, timeline:<id>
-- Arguments:
--   robot           the robot's id
--   id              the command's id
--   token           the digest of the token that the caller sent, if any
--   owner           who calls: 'classic' or 'agent:<id>'
--   step, result    from an agent: the step's number, from 1, and how it went
--   detail          the agent's own words, if any
--   progress, node  for a routine: a count that rises, and its place in the tree
-- Returns: found, or refused
local LETTERS = {started = 's', done = 'd', failed = 'f', stopped = 'x', expired = 'x'}
local ENDS = {failed = 'failed', stopped = 'cancelled', expired = 'expired'}

local function is_open(command)
  return command.state == 'running' or command.state == 'unconfirmed'
end

local function note_report(robot, command)
  save(command, {reported_at = now})
  if command.state == 'running' then save(robot, {worked_at = now}) end
end

local function note_progress(robot, command)
  if not is_open(command) or (args.progress or 0) <= (command.progress or 0) then return end
  save(command, {progress = args.progress, node = args.node or '', note = args.detail or ''})
  if (args.detail or ''):match('^[%w_]+ = ') then save(command, {reading = args.detail}) end
  note_report(robot, command)
  publish(robot, {type = 'progress', command_id = command.id, state = command.state,
                   node = args.node, detail = args.detail})
end

local function note_result(robot, command)
  local step, letter = args.step, LETTERS[args.result]
  local results = command.results .. string.rep('-', step - #command.results)
  local known = results:sub(step, step)
  if known == 'd' and args.result == 'stopped' and is_open(command) then
    letter = known -- a halt between steps
  elseif known == letter or known ~= '-' and known ~= 's' then
    return
  end
  local state = ENDS[args.result]
  if state == 'expired' and command.reported_at then state = 'failed' end
  save(command, {results = results:sub(1, step - 1) .. letter .. results:sub(step + 1)})
  note_report(robot, command)
  record_event(robot, command,
    {type = 'step', step = step, result = args.result, detail = args.detail})
  if not is_open(command) then return end
  if state then
    local detail = args.detail or 'The robot reported: ' .. args.result .. '.'
    -- A robot that heard a stop before Redis stored it confirms that stop here.
    local halted = state == 'cancelled' and command.state == 'running'
    finish(robot, command, state, detail, not halted)
    if halted then confirm_halt(robot, {command = command.id}) end
  elseif command.complete == 1 and select(2, work_left(command)) == 0 then
    local detail = args.detail or call('HGET', command.key, 'reading') or nil
    finish(robot, command, 'done', detail, true)
  end
end

-- Whether the robot, with this report, does nothing more for the command.
local function is_last_report(command)
  if args.owner == 'classic' or ENDS[args.result] then return true end
  return args.result == 'done' and command and command.complete == 1
    and args.step == #cjson.decode(command.durations)
end

return with_robot(args.robot, function(robot)
  if not token_is_valid(robot) then return {refused = 'robot_token_required'} end
  local command = own_command(robot, args.id)
  local halt = awaited_halt(robot, args.owner)
  if halt and halt.command == args.id then
    if is_last_report(command) then
      confirm_halt(robot, halt)
    elseif halt.unheard then
      halt.unheard = false
      save(robot, {halt = cjson.encode(halt)})
    end
  end
  if not command then return {found = false} end
  if command.owner ~= args.owner then return {found = not is_active(command)} end
  if args.owner == 'classic' then
    if is_open(command) then
      note_report(robot, command)
      finish(robot, command, 'done', nil, true)
    end
    return {found = true}
  end
  -- An agent that halts while it waits for the planner names the step that it was waiting for.
  local awaited = ENDS[args.result] and command.complete ~= 1 and 1 or 0
  if args.step > #cjson.decode(command.durations) + awaited then return {found = false} end
  note_result(robot, command)
  note_progress(robot, command)
  return {found = true}
end)
