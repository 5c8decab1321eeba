-- Reads or keeps a clause's sound or its text. It stands alone: `_records.lua` does not open it.
-- KEYS[1] is the prefix of a shelf, which drops what was used longest ago once it is over its bytes:
--   <shelf>:item:<id>  hash  its fields
--   <shelf>:used       zset  ids, by last use
--   <shelf>:sizes      hash  bytes by id, and their `total`
-- ARGV: id, milliseconds that an unused item lives, then one field to read,
-- or the shelf's bytes followed by the fields and values to keep.
local shelf, id, life = KEYS[1], ARGV[1], ARGV[2]
local call = redis.call
local item, used, sizes = shelf .. ':item:' .. id, shelf .. ':used', shelf .. ':sizes'
local OVERHEAD = 300

local function touch()
  local clock = call('TIME')
  call('ZADD', used, clock[1] .. string.format('%06d', clock[2]), id)
  for _, key in ipairs({item, used, sizes}) do call('PEXPIRE', key, life) end
end

if #ARGV == 3 then
  local value = call('HGET', item, ARGV[3])
  if value then touch() end
  return value
end

local size = OVERHEAD
for i = 4, #ARGV do size = size + #ARGV[i] end
call('HSET', item, unpack(ARGV, 4))
local total = call('HINCRBY', sizes, 'total', size - (call('HGET', sizes, id) or 0))
call('HSET', sizes, id, size)
touch()
while total > tonumber(ARGV[3]) do
  local oldest = call('ZPOPMIN', used)[1]
  if not oldest then break end
  total = call('HINCRBY', sizes, 'total', 0 - (call('HGET', sizes, oldest) or 0))
  call('HDEL', sizes, oldest)
  call('DEL', shelf .. ':item:' .. oldest)
end
return false
