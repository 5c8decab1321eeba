-- Keeps what an ack says of a routine: its readings, its devices and its place. It runs before
-- ack.lua, so whoever hears of a command's end finds them all. A repeated ack changes nothing.
-- Keys: the robot's
-- Arguments:
--   robot, id, token, owner, instance, step, result, progress   as for ack.lua
--   readings  oldest first, each {step, number, sensor, age, text}; `text` is JSON for the reader
--   skills    each {name, state, stamp, age, text}; `stamp` tells one change from another
--   place     as JSON
--   most_readings, most_devices   the bounds
-- Stores:
--   command.readings_taken   how many there were; last_reading is {step, number} of the latest
--   command.read_at          when the latest was taken
--   command.told             the `progress` of the latest ack that counted, or OVER
--   <id>:readings<page>      a line for each reading; command.pages is {first, last}
--   :devices                 the robot's {profile, entries}, each entry under '<kind> <name>'
-- Returns: nothing
local OVER, PAGE = 1e13, 100
local ENDS = {failed = true, stopped = true, expired = true}

local function time_of(command, report)
  return math.max(now - report.age, math.min(command.created_at, now))
end

local function is_last_word(command)
  if args.result ~= 'done' then return ENDS[args.result] end
  return command.complete == 1 and args.step == #cjson.decode(command.durations)
end

-- Whether a later ack has overtaken this one. A safe value may be restored after the last word.
local function is_overtaken(command)
  local told = is_last_word(command) and OVER or args.progress
  if not told then return false end
  if told <= (command.told or 0) then return true end
  save(command, {told = told})
  return false
end

local function add_pages(command, added, taken)
  local first = math.floor(math.max(taken - args.most_readings, 0) / PAGE)
  local had = command.pages or {0, -1}
  for page = had[1], math.min(had[2], first - 1) do drop_parts(command, {'readings' .. page}) end
  for page, lines in pairs(added) do
    if page >= first then
      local name = 'readings' .. page
      local text = (part(command, name) or '') .. table.concat(lines)
      call('HSET', keys.commands, command.id .. ':' .. name, text)
    end
  end
  save(command, {readings_taken = taken, pages = {first, math.floor((taken - 1) / PAGE)}})
end

local function note_readings(command, news)
  local last, taken, added = command.last_reading or {0, 0}, command.readings_taken or 0, {}
  for _, one in ipairs(args.readings) do
    if one.step > last[1] or one.step == last[1] and one.number > last[2] then
      -- An agent that was restarted between two steps counts from 1 again.
      taken = taken + one.number - (one.number > last[2] and last[2] or 0)
      last = {one.step, one.number}
      local at, page = time_of(command, one), math.floor((taken - 1) / PAGE)
      -- One ack may take longer to arrive than the next.
      at = math.max(at, math.min(command.read_at or 0, now))
      command.read_at, added[page] = at, added[page] or {}
      table.insert(added[page], string.format('[%.0f,%.0f,%s]\n', taken, at, one.text))
      news['sensor ' .. one.sensor] = {at = at, text = one.text}
    end
  end
  if not next(added) then return end
  save(command, {last_reading = last})
  add_pages(command, added, taken)
end

local function replaces(old, new)
  if not (old and new.state) then return true end
  if old.command == new.command and old.stamp == new.stamp and old.state == new.state then
    return old.text ~= new.text
  end
  -- One skill may switch several channels. One that is safe again must not hide one that is not.
  return not (old.state == 'unsafe' and new.state == 'restored' and old.text ~= new.text)
end

local function note_devices(command, news)
  local known = cjson.decode(call('HGET', keys.commands, ':devices') or '{}')
  if known.profile ~= command.profile then known = {profile = command.profile, entries = {}} end
  local count, is_changed = 0, false
  for _ in pairs(known.entries) do count = count + 1 end
  for name, new in pairs(news) do
    new.command = command.id
    local old = known.entries[name]
    if (old or count < args.most_devices) and replaces(old, new) then
      known.entries[name], count, is_changed = new, count + (old and 0 or 1), true
    end
  end
  if is_changed then call('HSET', keys.commands, ':devices', cjson.encode(known)) end
end

local robot, command = load_robot(), load_command(args.id)
if not (command and command.owner == args.owner and token_is_valid(robot)) then return {} end
if args.instance and is_twin(robot) and is_present(robot) then return {} end
local news = {}
note_readings(command, news)
if not is_overtaken(command) then
  if args.place then save(command, {place = args.place}) end
  for _, one in ipairs(args.skills) do
    news['skill ' .. one.name] =
      {at = time_of(command, one), stamp = one.stamp, state = one.state, text = one.text}
  end
end
if next(news) then note_devices(command, news) end
if not is_active(command) then add_to_history(command) end
return {}
