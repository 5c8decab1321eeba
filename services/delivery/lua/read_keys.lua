-- Reads keys of any type at one moment, for a backup. It stands alone, as its reply is not JSON.
-- Returns, for each key: its type, when it expires or 0, and its values
local READ = {list = {'LRANGE', 0, -1}, set = {'SMEMBERS'}, hash = {'HGETALL'},
              zset = {'ZRANGE', 0, -1, 'WITHSCORES'}}
local call = redis.call
local clock, found = call('TIME'), {}
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
for i, key in ipairs(KEYS) do
  local kind, life = call('TYPE', key).ok, call('PTTL', key)
  local read = READ[kind]
  local values = kind == 'string' and {call('GET', key)}
    or read and call(read[1], key, unpack(read, 2)) or {}
  found[i] = {kind, life >= 0 and now + life or 0, values}
end
return found
