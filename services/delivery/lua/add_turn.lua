-- Adds a turn to a conversation, which then lives for a while longer.
-- Keys: the conversation's turns (list, oldest first)
-- Arguments:
--   turn  its JSON
--   most  how many turns are kept
--   life  for how long
-- Returns: nothing
call('RPUSH', KEYS[1], args.turn)
call('LTRIM', KEYS[1], -args.most, -1)
call('PEXPIRE', KEYS[1], args.life)
