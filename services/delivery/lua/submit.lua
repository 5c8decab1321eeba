-- Puts a new command in a robot's queue.
-- Keys: robot:<robot>, queue:<robot>, history:<robot>, command:<id>, timeline:<id>, jobs, totals,
--   once:<robot>:<idempotency_key>
-- Arguments:
--   robot            the robot's id
--   id               the new command's id
--   command          its fields to store
--   replace          cancel the robot's other commands first
--   stop             it is a stop phrase: cancel the others, and end at once
--   idempotency_key  a key's digest; sent again, it queues nothing
--   job              for a story that is still to be planned: its request
--   leased           the caller plans that story itself
--   model_ms         how long a model took to read the text; a stop in that time refuses it
--   age_ms           how long ago the request came; a stop since then refuses it
-- Returns: id, or refused
return with_robot(args.robot, function(robot)
  local once = args.idempotency_key and key('once', robot.id .. ':' .. args.idempotency_key)
  local earlier = once and call('GET', once)
  if earlier then return {id = earlier} end
  if not args.stop then
    if robot.stopped == 1 then return {refused = 'robot_stopped'} end
    if args.model_ms and (robot.cleared_at or 0) >= now - args.model_ms then
      return {refused = 'command_cancelled'}
    end
    local stopped_at = tonumber(call('HGET', robot.key, 'stopped_at')) or 0
    if args.age_ms and now - args.age_ms < stopped_at and stopped_at <= now then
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

  register(robot)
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
