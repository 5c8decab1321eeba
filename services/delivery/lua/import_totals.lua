-- Adds format 1's counters to a shard's, once.
-- Keys: totals
-- Arguments:
--   totals  the counters
-- Returns: nothing
if call('HSETNX', KEYS[1], 'imported', 1) == 1 then
  for name, count in pairs(args.totals) do call('HINCRBY', KEYS[1], name, count) end
end
