-- Stores a robot's memories, unless they have changed since the caller read them.
-- Keys: the record
-- Arguments:
--   seen    the record's SHA-1 as the caller read it; of an empty text if there was none
--   record  the new record; left out to remove it
-- Returns: stored, or nothing if it has changed
if redis.sha1hex(call('GET', KEYS[1]) or '') ~= args.seen then return {} end
if args.record then call('SET', KEYS[1], args.record) else call('DEL', KEYS[1]) end
return {stored = true}
