-- Takes a command's place in the queue.
-- args: robot, id, command (fields to store), replace, stop, once (an idempotency key's digest),
--       job (a story to plan), leased (the caller plans it), held (for how long a model had it)
return with_robot(args.robot, function(robot)
  local once = args.once and key('once', robot.id .. ':' .. args.once)
  local earlier = once and call('GET', once)
  if earlier then return {id = earlier, replayed = true} end
  if not args.stop then
    if robot.stopped == 1 then return {refused = 'robot_stopped'} end
    if args.held and (robot.cleared_at or 0) >= now - args.held then
      return {refused = 'command_cancelled'}
    end
    if not args.replace and call('LLEN', key('queue', robot.id)) >= policy.queue_size then
      return {refused = 'queue_full'}
    end
    if args.job and call('ZCARD', key('jobs')) >= policy.backlog then
      return {refused = 'overloaded'}
    end
  end
  if args.replace or args.stop then
    cancel_all(robot, (args.stop and 'Stopped by ' or 'Replaced by ') .. args.id .. '.')
  end

  enrol(robot)
  local command = {id = args.id, key = key('command', args.id)}
  local number = call('HINCRBY', key('totals'), 'submitted', 1)
  save(command, args.command)
  save(command, {robot = robot.id, number = number, state = 'queued', results = '',
                 created_at = now, planned_at = now, once = once, job = args.job,
                 lease = args.leased and 1 or 0})
  if once then call('SET', once, command.id) end
  call('RPUSH', key('queue', robot.id), command.id)
  call('ZADD', key('history', robot.id), number, command.id)
  record_event(robot, command, {type = 'queued'})

  if args.stop then
    finish(robot, command, 'done')
  elseif args.job then
    call('ZADD', key('jobs'), args.leased and now + policy.lease or now, command.id)
    if not args.leased then call('PUBLISH', policy.channel, '* job {}') end
  end
  return {id = command.id}
end)
