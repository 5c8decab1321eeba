-- Opens every script, after `policy`. ARGV[1] is the script's arguments, as JSON. Times are
-- milliseconds on Redis's clock. A script touches only the keys that it is given.
-- Its channel comes as the last key. No such key exists, so a cluster never starts a script on a
-- slot that is being moved, where it could fail halfway.
local args = cjson.decode(ARGV[1])
local call = redis.call
local clock = call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local channel = table.remove(KEYS)
-- Sent at the end: messages to listeners; a robot's events, for the log; notes, for redo.lua.
local messages, published, notes = {}, {}, {}

-- The clock may have jumped. The caller finds out, and then calls again.
if args.latest and now > args.latest then
  return cjson.encode({{clock_in_doubt = true}, {}, {}, now})
end

-- A message as model/coded.py stores it. Its words stand in model/wording.
local function said(code, params)
  return '\030' .. '1' .. cjson.encode({code, params or {}})
end

-- Tells the listeners of this script's channel, or of another one.
local function announce(event, other)
  event.at = now
  messages[#messages + 1] = {other or channel, event.type .. ' ' .. cjson.encode(event)}
end

-- Calls `read` with each shard's keys, for Scripts.run_on_shards.
local function each_shard(read)
  local shards = {}
  for first = 1, #KEYS, args.width do
    shards[#shards + 1] = read(unpack(KEYS, first, first + args.width - 1))
  end
  return {shards = shards}
end

local function conclude(reply)
  -- PUBLISH reaches every node of a cluster. Redis 7 can keep a message on its slot's node.
  local in_slot = policy.clustered and redis.REDIS_VERSION_NUM and 'SPUBLISH' or 'PUBLISH'
  for _, message in ipairs(messages) do
    call(message[1] == policy.jobs_channel and 'PUBLISH' or in_slot, message[1], message[2])
  end
  return cjson.encode({reply or {}, published, notes, now})
end

