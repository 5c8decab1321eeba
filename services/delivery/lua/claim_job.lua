-- Leases a story, if it waits or its planner's lease has run out.
-- Keys: the robot's
-- Arguments:
--   robot  the robot's id
--   id     the command's id
-- Returns: job, if the caller got it
return with_robot(function(robot)
  local free_at = tonumber(call('ZSCORE', keys.jobs, entry(args.id)))
  if not free_at or free_at > now then return {} end
  local command = load_command(args.id)
  local request = command and part(command, 'job')
  if not request then
    call('ZREM', keys.jobs, entry(args.id))
    return {}
  end
  call('ZADD', keys.jobs, now + policy.lease, entry(args.id))
  save(command, {lease = command.lease + 1})
  return {job = {id = command.id, robot = robot.id, request = request, lease = command.lease,
                 plan = part(command, 'plan'), checkpoint = part(command, 'checkpoint')}}
end)
