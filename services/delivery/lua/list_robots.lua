-- Reads a page of robots' ids.
-- Keys, for each shard: robots
-- Arguments:
--   after, limit  the id to start after, and the page's size
-- Returns, for each shard: the ids
return each_shard(function(robots)
  return call('ZRANGEBYLEX', robots, args.after and '(' .. args.after or '-', '+',
              'LIMIT', 0, args.limit)
end)
