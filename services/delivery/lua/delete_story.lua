-- Deletes a story, unless someone has saved it since `version`.
-- Keys: facts, stories, summaries, words, performed (each a hash by story id); counts
-- Arguments:
--   id       the story's id
--   version  the one that the caller has seen, if it matters
-- Returns: nothing; or fault, which is missing or changed
local facts, counts = KEYS[1], KEYS[6]
local stored = call('HGET', facts, args.id)
if not stored then return {fault = 'missing'} end
local old = cjson.decode(stored)
if args.version and args.version ~= old.version then return {fault = 'changed'} end

for index = 1, 5 do call('HDEL', KEYS[index], args.id) end
call('HINCRBY', counts, 'bytes', -old.bytes)
if old.owner and call('HINCRBY', counts, old.owner, -1) <= 0 then
  call('HDEL', counts, old.owner)
end
return {}
