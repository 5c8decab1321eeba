-- Shared by every robot script: the timing of a story with words or pauses. A cue tells followers when a
-- step starts. An agent that keeps the time reports each start. For any other robot the service
-- keeps it, and hands over the moves one passage at a time.
--   command.score       JSON, for each step: `at` and `ms`, its planned start and length; `after`,
--                       how many moves must be done first. For a move also: `move`, its number;
--                       `follows`, 1 if it starts as the last ends; `into_line`, if it starts in a line
--   command.score_steps, score_ms   how many steps the score has, and when they end
--   command.paced       1 if the service keeps the time, 0 if the agent does
--   command.cued        how many steps have had their cue
--   command.cues        JSON: the cues that are not over yet
--   command.origin      when the score's time 0 is; it moves when the robot is late or early
--   command.words_end   when the words and pauses that were cued are over
--   command.given       how many moves the robot has been handed; given_at, when it last got some
-- A member of a show is paced too, but by the show's leader: see show_member.lua.
--   command.show        the show's id
--   command.shown       how many of its own steps have had their cue; `allowed` of them are moves
--   command.last_line   the number among them of its last line; `line` and `line_over`, of the
--                       last that it has begun and finished; `aloud`, whether that one is heard
--   command.heard_at    its latest new poll; led_at, about when its leader last looked
--   command.back_at     when a leader first looked again after an outage
--   command.dismissed   1 if the show ended it

local function moves_done(command)
  return #command.results:match('^d*')
end

local function holds_passage(command)
  return command.given > moves_done(command)
end

-- Whether the robot has nothing to halt: a paced agent has the command until its last move.
local function holds_nothing(command)
  if command.paced ~= 1 or holds_passage(command) then return false end
  return command.owner == 'classic' or command.complete == 1
    and command.given == #cjson.decode(command.durations)
end

local function read_score(command)
  return cjson.decode(part(command, 'score'))
end

-- `had` is how many moves the robot got before the story had its first words or pause.
local function choose_timekeeper(robot, command, had)
  if command.paced or not command.score_steps then return end
  local kinds = {}
  for _, kind in ipairs(cjson.decode(robot.announced or '{}').kinds or {}) do kinds[kind] = true end
  local keeps_time = kinds.move and kinds.say and kinds.wait
  save(command, {paced = keeps_time and 0 or 1, cued = had, given = had, given_at = now,
                 origin = now, words_end = now})
end

-- Each of `cues` has `index`, `starts`, `ends` and `aloud`.
local function give_cues(robot, command, cues)
  local kept = {}
  for _, cue in ipairs(cjson.decode(part(command, 'cues') or '[]')) do
    if cue.ends > now then kept[#kept + 1] = cue end
  end
  for _, cue in ipairs(cues) do
    kept[#kept + 1] = cue
    record_event(robot, command,
      {type = 'cue', index = cue.index, delay = (cue.starts - now) / 1000, aloud = cue.aloud})
  end
  save(command, {cues = cjson.encode(kept)})
end

-- An agent that keeps the time has started the step at `index`, counted from 0.
local function note_start(robot, command, index, step, aloud)
  save(command, {origin = now - step.at})
  give_cues(robot, command, {{index = index, starts = now, ends = now + step.ms, aloud = aloud}})
end

-- When a step should start. Once the robot is still, only the words are waited for.
local function start_of(step, state, done)
  local free = state.given == done and not step.into_line
  return math.max(now, free and state.words_end or state.origin + step.at)
end

local function pace_member(command, polling)
  -- Classic firmware acks a passage as a whole, so one in its hands must not grow.
  local free = polling and not (command.owner == 'classic' and holds_passage(command))
  if free and command.allowed > command.given then
    save(command, {given = command.allowed, given_at = now})
  end
end

-- Cues the steps whose time is known, and hands a robot that is `polling` the passage that is due.
-- Returns when to ask again, if only time has to pass.
local function pace(robot, command, polling)
  if command.paced ~= 1 or command.state ~= 'running' then return end
  if command.show then return pace_member(command, polling) end
  if command.cued == command.score_steps then return command.words_end end
  local score, done, classic = read_score(command), moves_done(command), command.owner == 'classic'
  local state = {cued = command.cued, given = command.given, origin = command.origin,
                 words_end = command.words_end}
  local cues, handing, again = {}, false, nil
  while state.cued < #score do
    local step = score[state.cued + 1]
    -- Classic firmware may take seconds to ask again, so moves with nothing between go together.
    local joins = handing and classic and step.follows
    if step.after > done and not joins then break end
    local starts = start_of(step, state, done)
    if step.move and not joins then
      local due = starts - (classic and math.min(step.into_line or 0, policy.classic_lead) or 0)
      if now < due or not polling then again = due break end
      -- Its words have begun, so an agent must not take the move for a stale one.
      state.given_at, state.expires_at = now, now + command.ttl
    elseif not step.move and state.given == done and starts > now + policy.cue_lead then
      -- Words are cued only a little ahead, so that they end soon after a robot has gone.
      again = starts - policy.cue_lead
      break
    end
    state.origin = starts - step.at
    if not step.move then
      starts = math.max(starts, state.words_end)
      state.words_end = starts + step.ms
    elseif not joins then
      starts = now
    end
    cues[#cues + 1] = {index = state.cued, starts = starts, ends = starts + step.ms, aloud = false}
    handing, state.given, state.cued = step.move ~= nil, step.move or state.given, state.cued + 1
  end
  if #cues > 0 then
    save(command, state)
    give_cues(robot, command, cues)
  end
  return again
end

-- The time that the moves in the robot's hands take, and their actions.
local function held_moves(command)
  local durations = cjson.decode(command.durations)
  local sequence = cjson.decode(part(command, 'sequence'))
  local duration, actions = 0, {}
  for move = moves_done(command) + 1, command.given or #durations do
    duration, actions[#actions + 1] = duration + durations[move], sequence[move]
  end
  return duration, actions
end

