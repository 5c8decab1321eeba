-- Puts a new command in a robot's queue.
-- Keys: the robot's
-- Arguments:
--   robot            the robot's id
--   id               the new command's id
--   command          its fields to store. With `gives_way`, it needs an empty queue, and the next
--                    command cancels it
--   replace          cancel the robot's other commands first
--   stop             it is a stop phrase: cancel the others, and end at once
--   idempotency_key  a key's digest; sent again, it queues nothing
--   job              for a story that is still to be planned: its request
--   leased           the caller plans that story itself
--   model_ms         how long a model took to read the text; a stop in that time refuses it
--   age_ms           how long ago the request came; a stop since then refuses it
--   backlog_elsewhere  with `job`: how many stories the other shards have to plan
-- Returns: id, and with `job` the shard's count of jobs; or refused; or for a show or a
--   command that gives way, busy
return with_robot(function(robot)
  local once = args.idempotency_key and 'once:' .. args.idempotency_key
  local earlier = once and call('HGET', keys.commands, once)
  if earlier then return {id = earlier} end
  if not args.stop then
    if robot.stopped == 1 then return {refused = 'robot_stopped'} end
    if args.model_ms and (robot.cleared_at or 0) >= now - args.model_ms then
      return {refused = 'command_cancelled'}
    end
    local stopped_at = robot.stopped_at or 0
    if args.age_ms and now - args.age_ms < stopped_at and stopped_at <= now then
      return {refused = 'command_cancelled'}
    end
    local first = first_command(robot)
    if first and first.gives_way and not args.command.gives_way then
      finish(robot, first, 'cancelled', said('ends.replaced_by', {command = args.id}))
    end
    if (args.command.show or args.command.gives_way) and queued_ids()[1] then return {busy = true} end
    if not args.replace and #queued_ids() >= policy.queue_size then
      return {refused = 'queue_full'}
    end
    if args.job and call('ZCARD', keys.jobs) + args.backlog_elsewhere >= policy.backlog then
      return {refused = 'overloaded'}
    end
  end
  if args.replace or args.stop then
    cancel_all(robot, said(args.stop and 'ends.stopped_by' or 'ends.replaced_by', {command = args.id}))
  end

  register(robot)
  call('HINCRBY', keys.totals, 'submitted', 1)
  local number = call('HINCRBY', keys.totals, 'numbered', 1)
  local command = {id = args.id, robot = robot.id, number = number, state = 'queued', results = '',
                   created_at = now, planned_at = now, once = once, lease = args.leased and 1 or 0}
  args.command.job = args.job
  save(command, args.command)
  if once then call('HSET', keys.commands, once, command.id) end
  enqueue(command.id)
  call('ZADD', keys.history, number, command.id)
  record_event(robot, command, {type = 'queued'})

  if args.stop then
    finish(robot, command, 'done')
  elseif args.job then
    call('ZADD', keys.jobs, args.leased and now + policy.lease or now, entry(command.id))
    if not args.leased then
      announce({type = 'job', robot_id = robot.id, command_id = command.id}, policy.jobs_channel)
    end
  end
  return {id = command.id, jobs = args.job and call('ZCARD', keys.jobs)}
end)
