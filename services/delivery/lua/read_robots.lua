-- Reads one robot, or a page of the fleet, each with the profile that holds for it.
-- Keys: robots, robot:<robot>, queue:<robot>, once:<robot>:<idempotency_key>
-- Arguments:
--   robot            for one robot: its id
--   idempotency_key  with `robot`: a key's digest to look up
--   after, limit     for a page: the id to start after, and the page's size
-- Returns: robots, and earlier: the id of the command that the idempotency key made
local ids = args.robot and {args.robot} or call('ZRANGEBYLEX', key('robots'),
  args.after and '(' .. args.after or '-', '+', 'LIMIT', 0, args.limit)
local robots = {}
for i, id in ipairs(ids) do
  robots[i] = with_robot(id, function(robot)
    local found, first = fields('robot', id), first_command(robot)
    found.profile, found.profile_source = profile_of(robot)
    found.online = now - (robot.seen_at or 0) < policy.presence_window
    found.active = call('LLEN', key('queue', id))
    found.running = first and first.state == 'running' and first.id or nil
    found.halt = halt_of(robot)
    return found
  end)
end
local earlier = args.idempotency_key and call('GET', key('once', args.robot .. ':' .. args.idempotency_key))
return {robots = robots, earlier = earlier or nil}
