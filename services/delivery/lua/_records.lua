-- Opens every script. ARGV[1] is the Policy and ARGV[2] the script's own arguments, both JSON.
-- Times are milliseconds on Redis's clock. Keys, after the prefix and the format version:
--   robot:<id>      hash   settings, token digest, stop latch, presence
--   queue:<id>      list   its active commands in order; only the first may be running
--   history:<id>    zset   all of its commands, by number
--   command:<id>    hash   state, owner, results and the plan
--   timeline:<id>   list   the command's events
--   once:<id>:<key> string the command that an idempotency key made
--   robots          zset   every robot, for paging by name
--   strangers       zset   robots that nobody configured, by last use
--   due             zset   robots by their next deadline
--   jobs            zset   stories being planned, by the end of their lease
--   ended           zset   ended commands, by time
--   totals          hash   counters
--   rate:<address>  string a client's submissions in its current minute
--   plans           hash   cached plans, by digest
--   plan_order      list   those digests, newest first
--   api_key         string the digest of the API key that the service made
-- Stored fields whose names say little:
--   robot.kept        1 once it was configured or stopped, so that it is never forgotten
--   robot.worked_at   its last sign of work; a waiting command's time to live counts from there
--   robot.cleared_at  when a stop or a replace last cancelled all its commands
--   robot.stopped_at  when its latest stop was stored, latched or not; `last_stop` is that one's id
--   command.owner     who received it: 'classic' or 'agent:<id>'
--   command.pinned    1 if its sender named the profile
--   command.once      the `once` key that points at it
--   command.uses      the actions, skills and sensors that it needs, as JSON
--   command.note      a routine's latest report
--   command.reading   a routine's latest report of a sensor
local policy, args = cjson.decode(ARGV[1]), cjson.decode(ARGV[2])
local call = redis.call
local clock = call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local published = {}

local function key(name, id)
  return policy.prefix .. name .. (id and ':' .. id or '')
end

local function load(kind, id, texts, numbers)
  local record = {id = id, key = key(kind, id)}
  local values = call('HMGET', record.key, unpack(texts))
  for i, name in ipairs(texts) do record[name] = values[i] or nil end
  values = call('HMGET', record.key, unpack(numbers))
  for i, name in ipairs(numbers) do record[name] = tonumber(values[i]) end
  return record
end

local function load_robot(id)
  return load('robot', id,
    {'profile', 'disabled_actions', 'redeliver', 'token', 'stop_id', 'announced', 'halt_state',
     'halt'},
    {'stopped', 'seen_at', 'worked_at', 'changed_at', 'cleared_at', 'kept'})
end

local function load_command(id)
  return load('command', id,
    {'robot', 'state', 'profile', 'owner', 'results', 'uses', 'durations', 'once'},
    {'created_at', 'ttl', 'pinned', 'complete', 'planned_at', 'handed_at', 'reported_at',
     'expires_at', 'lease', 'progress', 'score_steps', 'score_ms', 'paced', 'cued', 'origin',
     'words_end', 'given', 'given_at'})
end

local function save(record, changes)
  local flat = {}
  for name, value in pairs(changes) do
    record[name] = value
    flat[#flat + 1] = name
    flat[#flat + 1] = value
  end
  call('HSET', record.key, unpack(flat))
end

local function publish(robot, event)
  event.at, event.robot_id = now, robot.id
  published[#published + 1] = event
  call('PUBLISH', policy.channel, robot.id .. ' ' .. event.type .. ' ' .. cjson.encode(event))
end

local function record_event(robot, command, event)
  event.command_id, event.state = command.id, command.state
  publish(robot, event)
  call('RPUSH', key('timeline', command.id), cjson.encode(event))
end

local function forget_command(id)
  local robot_id, once = unpack(call('HMGET', key('command', id), 'robot', 'once'))
  if robot_id then call('ZREM', key('history', robot_id), id) end
  if once then call('DEL', once) end
  call('DEL', key('command', id), key('timeline', id))
  call('ZREM', key('ended'), id)
end

local function forget_robot(id)
  for _, command_id in ipairs(call('ZRANGE', key('history', id), 0, -1)) do
    forget_command(command_id)
  end
  call('DEL', key('robot', id))
  for _, index in ipairs({'robots', 'strangers', 'due'}) do call('ZREM', key(index), id) end
end

local function forget_if_idle(id)
  if call('EXISTS', key('queue', id)) == 1 then
    call('ZADD', key('strangers'), now, id)
  else
    forget_robot(id)
  end
end

-- Lists a robot in the fleet. One that is `kept` was configured or stopped, and is never forgotten.
local function register(robot, kept)
  local new = call('ZADD', key('robots'), 0, robot.id) == 1
  save(robot, {changed_at = now, kept = kept and 1 or robot.kept or 0})
  if robot.kept == 1 then return call('ZREM', key('strangers'), robot.id) end
  local excess = new and call('ZCARD', key('strangers')) - policy.max_unconfigured_robots or -1
  if excess >= 0 then
    -- Forgets several at once, since earlier calls left those that had commands.
    for _, id in ipairs(call('ZRANGE', key('strangers'), 0, math.min(excess, 10))) do
      forget_if_idle(id)
    end
  end
  call('ZADD', key('strangers'), now, robot.id)
end

local function fields(kind, id)
  local flat, found = call('HGETALL', key(kind, id)), {id = id}
  for i = 1, #flat, 2 do found[flat[i]] = flat[i + 1] end
  return found
end
