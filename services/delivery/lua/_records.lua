-- Opens every script for a robot, whose id is args.robot. Its own keys:
--   robot      hash   settings, token digest, stop latch, presence
--   queue      list   its active commands in order; only the first may be running
--   history    zset   all of its commands, by number
--   commands   hash   <id>: a command's record, as JSON; <id>:<name>: one of its PARTS;
--                     <id>:<n>: its nth event; once:<digest>: what an idempotency key made;
--                     readings and devices: see note_routine.lua
-- The keys that it shares with the other robots of its shard:
--   robots     zset   every robot, for paging by name
--   strangers  zset   robots that nobody configured, by last use
--   due        zset   robots by their next deadline
--   jobs       zset   '<robot> <id>' of stories being planned, by the end of their lease
--   ended      zset   '<robot> <id>' of ended commands, by time
--   totals     hash   counters; `history_bytes` is what the ended commands take
-- Stored fields whose names say little:
--   robot.kept        1 once it was configured or stopped, so that it is never forgotten
--   robot.worked_at   its last sign of work; a waiting command's time to live counts from there
--   robot.cleared_at  when a stop or a replace last cancelled all its commands
--   robot.stopped_at  when its latest stop was stored, latched or not; `last_stop` is that one's id
--   robot.left_at     when its agent closed a held poll, if it has not polled since
--   command.owner     who received it: 'classic' or 'agent:<id>'
--   command.pinned    1 if its sender named the profile
--   command.once      the `once` field that points at it
--   command.uses      the actions, skills and sensors that it needs, as JSON
--   command.note      a routine's latest report
--   command.reading   a routine's latest report of a sensor
--   command.edition   that of its profile when it was planned
--   command.events    how many events it has
local keys = {robot = KEYS[1], queue = KEYS[2], history = KEYS[3], commands = KEYS[4],
              robots = KEYS[5], strangers = KEYS[6], due = KEYS[7], jobs = KEYS[8], ended = KEYS[9],
              totals = KEYS[10]}
local ROBOT_NUMBERS = {stopped = true, seen_at = true, worked_at = true, changed_at = true,
                       cleared_at = true, kept = true, stopped_at = true, latched_at = true,
                       asked_at = true, clash_at = true, left_at = true}
-- A command's long texts are stored beside its record. Those marked true outlast its end.
local PARTS = {plan = true, sequence = true, bytes = true, job = false, checkpoint = false,
               steps = false, routine = false, rest = false, performance = false, score = false,
               cues = false}
-- A held poll does not need these events, so they have a channel of their own.
local REPORTS = {step = true, progress = true, presence = true, running = true, halted = true,
                 cue = true}
-- Each is read once, so that all code changes the same table.
local loaded, queue = {}, nil
-- The commands to write at the end. A record is written once, however often it was changed.
local changed = {}

local function load_robot()
  local flat, robot = call('HGETALL', keys.robot), {id = args.robot, key = keys.robot}
  for i = 1, #flat, 2 do
    robot[flat[i]] = ROBOT_NUMBERS[flat[i]] and tonumber(flat[i + 1]) or flat[i + 1]
  end
  return robot
end

local function queued_ids()
  queue = queue or call('LRANGE', keys.queue, 0, -1)
  return queue
end

local function enqueue(id)
  table.insert(queued_ids(), id)
  call('RPUSH', keys.queue, id)
end

local function dequeue(id)
  if call('LREM', keys.queue, 1, id) == 1 then queue = nil end
end

-- Nil if this robot has no such command.
local function load_command(id)
  if not loaded[id] and not id:find(':', 1, true) then
    local stored = call('HGET', keys.commands, id)
    loaded[id] = stored and cjson.decode(stored) or nil
  end
  return loaded[id]
end

local function part(command, name)
  return call('HGET', keys.commands, command.id .. ':' .. name) or nil
end

local function drop_parts(command, names)
  local fields = {}
  for i, name in ipairs(names) do fields[i] = command.id .. ':' .. name end
  call('HDEL', keys.commands, unpack(fields))
end

-- The names of all parts, or with `passing` of those that a command's end drops.
local function part_names(passing)
  local names = {}
  for name, lasts in pairs(PARTS) do
    if not (passing and lasts) then names[#names + 1] = name end
  end
  return names
end

-- The names of the parts that hold a command's readings, oldest first.
local function reading_pages(command)
  local names, pages = {}, command.pages or {0, -1}
  for page = pages[1], pages[2] do names[#names + 1] = 'readings' .. page end
  return names
end

-- Changes a robot or a command. `flat` may hold further fields and values for the same hash.
local function save(record, changes, flat)
  flat = flat or {}
  for name, value in pairs(changes) do
    local is_part = not record.key and PARTS[name] ~= nil
    if not is_part then record[name] = value end
    if is_part or record.key then
      flat[#flat + 1] = is_part and record.id .. ':' .. name or name
      flat[#flat + 1] = value
    end
  end
  if record.key then return call('HSET', record.key, unpack(flat)) end
  if flat[1] then call('HSET', keys.commands, unpack(flat)) end
  -- A new one at once, so that no error can leave an id in the queue without its record.
  if not loaded[record.id] then call('HSET', keys.commands, record.id, cjson.encode(record)) end
  loaded[record.id], changed[record.id] = record, record
end

local reply_with = conclude
local function conclude(reply)
  for id, command in pairs(changed) do call('HSET', keys.commands, id, cjson.encode(command)) end
  return reply_with(reply)
end

-- A command's name in its shard's indexes.
local function entry(id)
  return args.robot .. ' ' .. id
end

local function publish(robot, event)
  event.robot_id = robot.id
  published[#published + 1] = event
  announce(event, REPORTS[event.type] and channel .. '/reports')
end

-- Has the service note a write that a failover must not undo.
local function remember(note)
  if policy.may_fail_over then notes[#notes + 1] = note end
end

local function record_event(robot, command, event)
  event.command_id, event.state = command.id, command.state
  publish(robot, event)
  local number = (command.events or 0) + 1
  save(command, {events = number}, {command.id .. ':' .. number, cjson.encode(event)})
end

local function timeline(command)
  local events = {}
  for number = 1, command.events or 0 do events[number] = part(command, number) end
  return events
end

-- Lists an ended command among those that the sweep bounds by age, count and bytes.
local function add_to_history(command)
  local function size(suffix) return call('HSTRLEN', keys.commands, command.id .. suffix) end
  local bytes = #cjson.encode(command) + size(':plan') + size(':sequence')
  for number = 1, command.events or 0 do bytes = bytes + size(':' .. number) end
  for _, name in ipairs(reading_pages(command)) do bytes = bytes + size(':' .. name) end
  call('HINCRBY', keys.totals, 'history_bytes', bytes - (part(command, 'bytes') or 0))
  save(command, {bytes = bytes})
  call('ZADD', keys.ended, command.ended_at, entry(command.id))
end

local function take_from_history(id)
  local bytes = part({id = id}, 'bytes')
  if bytes then call('HINCRBY', keys.totals, 'history_bytes', -bytes) end
  call('ZREM', keys.ended, entry(id))
end

local function forget_command(id)
  local command = load_command(id)
  take_from_history(id)
  if command then
    for number = 1, command.events or 0 do drop_parts(command, {number}) end
    for _, name in ipairs(reading_pages(command)) do drop_parts(command, {name}) end
    drop_parts(command, part_names())
    call('HDEL', keys.commands, id, command.once or id)
  end
  loaded[id], changed[id] = nil, nil
  call('ZREM', keys.history, id)
end

local function forget_robot()
  for _, id in ipairs(call('ZRANGE', keys.history, 0, -1)) do take_from_history(id) end
  changed = {}
  call('UNLINK', keys.robot, keys.history, keys.commands)
  for _, index in ipairs({keys.robots, keys.strangers, keys.due}) do
    call('ZREM', index, args.robot)
  end
end

-- Lists a robot in the fleet. One that is `kept` was configured or stopped, and is never forgotten.
local function register(robot, kept)
  call('ZADD', keys.robots, 0, robot.id)
  save(robot, {changed_at = now, kept = kept and 1 or robot.kept or 0})
  if robot.kept == 1 then return call('ZREM', keys.strangers, robot.id) end
  call('ZADD', keys.strangers, now, robot.id)
end

