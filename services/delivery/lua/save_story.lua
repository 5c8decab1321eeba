-- Saves a story, unless someone has saved it since `version` or there is no room.
-- Keys: facts, stories, summaries, words, performed (each a hash by story id); counts
-- Arguments:
--   id, story, summary, words  what to store
--   format_version             of the story and its summary
--   version                    the one that the caller has seen; 0 for a new story
--   next_version               the one that it gets
--   owner                      the pupil who hands in a new story
--   most_stories, most_bytes, most_of_owner  the bounds
-- Returns: nothing; or fault, which is missing, changed, full or owner_full
local facts, stories, summaries, words, performed, counts = unpack(KEYS)
local stored = call('HGET', facts, args.id)
local old = stored and cjson.decode(stored) or {version = 0, bytes = 0, owner = args.owner}
if old.version ~= args.version then return {fault = stored and 'changed' or 'missing'} end

local function count(name) return tonumber(call('HGET', counts, name)) or 0 end
local growth = #args.story - old.bytes
if growth > 0 and count('bytes') + growth > args.most_bytes then return {fault = 'full'} end
if not stored then
  if call('HLEN', facts) >= args.most_stories then return {fault = 'full'} end
  if old.owner and count(old.owner) >= args.most_of_owner then return {fault = 'owner_full'} end
end

call('HSET', stories, args.id, args.story)
call('HSET', summaries, args.id, args.summary)
call('HSET', words, args.id, args.words)
call('HDEL', performed, args.id)
call('HSET', facts, args.id, cjson.encode({
  format_version = args.format_version, version = args.next_version, bytes = #args.story,
  owner = old.owner}))
call('HINCRBY', counts, 'bytes', growth)
if old.owner and not stored then call('HINCRBY', counts, old.owner, 1) end
if not old.owner then announce({type = 'saved'}) end
return {}
