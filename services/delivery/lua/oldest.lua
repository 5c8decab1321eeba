-- Reads the start of an index.
-- Keys, for each shard: the index
-- Arguments:
--   batch  how many entries to read
-- Returns, for each shard: its count, and a list of members and scores in turn
return each_shard(function(index)
  return {call('ZCARD', index), call('ZRANGE', index, 0, args.batch - 1, 'WITHSCORES')}
end)
