-- Notes a use of an item on a shelf, and takes those used longest ago out of the index until it is
-- within its bytes. It stands alone: `_base.lua` does not open it.
-- Keys:
--   used   zset  ids, by last use
--   sizes  hash  bytes by id, and their `total`
--   none         never exists, so that a cluster does not run this while the slot moves
-- ARGV: id, its bytes, milliseconds that an unused item lives, the most bytes
-- Returns: the ids whose items the caller must delete
local used, sizes, id = KEYS[1], KEYS[2], ARGV[1]
local call = redis.call
local OVERHEAD = 300

local known = tonumber(call('HGET', sizes, id)) or 0
local size = math.max(known, ARGV[2] + OVERHEAD)
local total = call('HINCRBY', sizes, 'total', size - known)
call('HSET', sizes, id, size)
local clock = call('TIME')
call('ZADD', used, clock[1] .. string.format('%06d', clock[2]), id)
for _, key in ipairs({used, sizes}) do call('PEXPIRE', key, ARGV[3]) end

local dropped = {}
while total > tonumber(ARGV[4]) do
  local oldest = call('ZPOPMIN', used)[1]
  if not oldest then break end
  total = call('HINCRBY', sizes, 'total', 0 - (call('HGET', sizes, oldest) or 0))
  call('HDEL', sizes, oldest)
  dropped[#dropped + 1] = oldest
end
return dropped
