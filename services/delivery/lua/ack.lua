-- Takes a robot's report. Reports may repeat or overtake each other; a result never goes back.
-- Keys: the robot's
-- Arguments:
--   robot           the robot's id
--   id              the command's id
--   token           the digest of the token that the caller sent, if any
--   owner           who calls: 'classic' or 'agent:<id>'
--   instance        which copy of that agent's journal, if it says
--   step, result    from an agent: the step's number, from 1, and how it went
--   detail          the agent's own words, if any
--   progress, node  for a routine: a count that rises, and its place in the tree
--   index, aloud    in place of `step`: the words or pause that started, and whether it is heard
--   passage         from classic firmware in a paced story: the number of the passage's first move
-- Returns: found, or refused
-- A setback is a goal's step that failed. It is over, and the command goes on.
local LETTERS = {started = 's', done = 'd', setback = 'd', failed = 'f', stopped = 'x', expired = 'x'}
local ENDS = {failed = 'failed', stopped = 'cancelled', expired = 'expired'}
local REPORTED = {failed = 'ends.reported_failed', stopped = 'ends.reported_stopped',
                  expired = 'ends.reported_expired'}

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

-- Every move is reported done. The words of a paced story may go on: its deadline then ends it.
local function finish_if_over(robot, command)
  if command.complete ~= 1 or select(2, work_left(command)) > 0 then return end
  if command.paced == 1 and command.state == 'running' and command.words_end > now then return end
  finish(robot, command, 'done', command.answer or args.detail or command.reading, true)
end

local function note_move_start(robot, command)
  for place, step in ipairs(read_score(command)) do
    if step.move == args.step then return note_start(robot, command, place - 1, step, false) end
  end
end

-- False if the story has no such words or pause.
local function note_line_start(robot, command)
  if command.state ~= 'running' then return true end
  local step = command.paced == 0 and read_score(command)[args.index + 1]
  if not step or step.move then return false end
  if args.index >= command.cued then
    save(command, {cued = args.index + 1})
    note_report(robot, command)
    note_start(robot, command, args.index, step, args.aloud or false)
  end
  return true
end

-- A member of a show has begun or finished a line. False if that has had no cue.
local function note_member_line(robot, command)
  local line = args.index + 1
  if command.state ~= 'running' then return true end
  if line > command.last_line then return false end
  local over = args.result == 'done' and line or command.line_over or 0
  if line > (command.line or 0) or over > (command.line_over or 0) then
    save(command, {line = math.max(line, command.line or 0), line_over = over, aloud = args.aloud})
    note_report(robot, command)
    publish(robot, {type = 'progress', command_id = command.id, state = command.state})
  end
  return true
end

-- False if classic firmware was never handed such a passage.
local function note_passage(robot, command)
  if not args.passage or args.passage > command.given then return false end
  if not is_open(command) or args.passage ~= moves_done(command) + 1 then return true end
  save(command, {results = string.rep('d', command.given)})
  note_report(robot, command)
  for step = args.passage, command.given do
    record_event(robot, command, {type = 'step', step = step, result = 'done'})
  end
  finish_if_over(robot, command)
  pace(robot, command, false)
  return true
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
  -- Letting a command expire is no work, and must give those behind it no more time.
  if state ~= 'expired' then note_report(robot, command) end
  record_event(robot, command,
    {type = 'step', step = step, result = args.result, detail = args.detail})
  if not is_open(command) then return end
  if state then
    local detail = args.detail or said(REPORTED[args.result])
    -- A robot that heard a stop before Redis stored it confirms that stop here.
    local halted = state == 'cancelled' and command.state == 'running'
    finish(robot, command, state, detail, not halted)
    if halted then confirm_halt(robot, {command = command.id}) end
    return
  end
  finish_if_over(robot, command)
  if command.state ~= 'running' then return end
  if command.paced == 0 and letter == 's' then
    note_move_start(robot, command)
  elseif command.paced == 1 and letter == 'd' and not command.show then
    pace(robot, command, false)
    publish(robot, {type = 'passage', command_id = command.id}) -- wakes the agent's held poll
  end
end

-- Whether the robot, with this report, does nothing more for the command.
local function is_last_report(command, halt)
  if args.owner == 'classic' then return args.passage == halt.passage end
  if ENDS[args.result] then return true end
  return args.result == 'done' and command and command.complete == 1
    and args.step == #cjson.decode(command.durations)
end

return with_robot(function(robot)
  if not token_is_valid(robot) then return {refused = 'robot_token_required'} end
  -- A copy of the holder's journal reports the step that was under way when it was made.
  if args.instance and is_twin(robot) and is_present(robot) then return in_use(robot) end
  local command = load_command(args.id)
  local halt = awaited_halt(robot, args.owner)
  if halt and halt.command == args.id then
    if is_last_report(command, halt) then
      confirm_halt(robot, halt)
    elseif halt.unheard then
      halt.unheard = false
      save(robot, {halt = cjson.encode(halt)})
    end
  end
  if not command then return {found = false} end
  if command.owner ~= args.owner then return {found = not is_active(command)} end
  if args.owner == 'classic' then
    if command.paced then return {found = note_passage(robot, command)} end
    if args.passage then return {found = false} end
    if is_open(command) then
      note_report(robot, command)
      finish(robot, command, 'done', nil, true)
    end
    return {found = true}
  end
  if not args.step and command.show then return {found = note_member_line(robot, command)} end
  if not args.step then return {found = args.result == 'started' and note_line_start(robot, command)} end
  -- An agent that halts while it waits for the planner names the step that it was waiting for.
  local awaited = ENDS[args.result] and command.complete ~= 1 and 1 or 0
  if args.step > #cjson.decode(command.durations) + awaited then return {found = false} end
  if command.paced == 1 and args.step > command.given and not ENDS[args.result] then
    return {found = false}
  end
  note_result(robot, command)
  note_progress(robot, command)
  return {found = true}
end)
