-- args: robot and perhaps once, for one robot; or after and limit, for a page of the fleet
local ids = args.robot and {args.robot} or call('ZRANGEBYLEX', key('robots'),
  args.after and '(' .. args.after or '-', '+', 'LIMIT', 0, args.limit)
local robots = {}
for i, id in ipairs(ids) do
  robots[i] = with_robot(id, function(robot)
    local found, first = fields('robot', id), first_command(robot)
    found.online = now - (robot.seen_at or 0) < policy.presence_window
    found.active = call('LLEN', key('queue', id))
    found.running = first and first.state == 'running' and first.id or nil
    return found
  end)
end
local earlier = args.once and call('GET', key('once', args.robot .. ':' .. args.once))
return {robots = robots, earlier = earlier or nil}
