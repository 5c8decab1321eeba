-- Renews a lease, and stores what was planned. Only the latest lease counts, so a planner that
-- wakes late changes nothing.
-- args: robot, id, lease; then content (fields to store) and segments, or failure, or neither
return with_robot(args.robot, function(robot)
  local command = own_command(robot, args.id)
  if not (command and is_active(command) and command.lease == args.lease
          and command.complete ~= 1) then
    return {held = false}
  end
  if args.failure then
    finish(robot, command, 'failed', args.failure)
    return {held = false}
  end
  call('ZADD', key('jobs'), now + policy.lease, command.id)
  if not args.content then return {held = true} end

  save(command, args.content)
  save(command, {planned_at = now})
  local complete = command.complete == 1
  if complete then
    call('ZREM', key('jobs'), command.id)
    call('HDEL', command.key, 'job', 'checkpoint')
    if command.degraded == 1 then call('HINCRBY', key('totals'), 'degraded', 1) end
  end
  record_event(robot, command, {type = 'planned', segments = args.segments, complete = complete})
  return {held = not fail_if_misfit(robot, command)}
end)
