-- Renews a planner's lease on a goal, stores what it decided, and reads how far the robot is.
-- Only the latest lease counts, so a planner that wakes late gives the robot nothing.
-- Keys: the robot's
-- Arguments:
--   robot    the robot's id
--   id       the command's id
--   lease    the number of the caller's lease
--   content  fields to store, if any
--   events   what to add to the timeline, if anything
--   failure  if the goal ends unreached: why
-- Returns: nothing, once the goal is not the caller's to plan; else elapsed, since the robot took
--   it, and timeline, if the robot has finished all the steps that it was given
return with_robot(function(robot)
  local command = load_command(args.id)
  if not (command and is_active(command) and command.lease == args.lease
          and command.complete ~= 1) then
    return {}
  end
  if args.content then save(command, args.content) end
  if (args.content or {}).steps then save(command, {planned_at = now}) end
  for _, event in ipairs(args.events or {}) do record_event(robot, command, event) end
  if args.failure then
    finish(robot, command, 'failed', args.failure)
    return {}
  end
  if args.content and fail_if_incompatible(robot, command) then return {} end
  if command.complete == 1 then
    call('ZREM', keys.jobs, entry(command.id))
    drop_parts(command, {'job', 'checkpoint'})
    return {}
  end
  call('ZADD', keys.jobs, now + policy.lease, entry(command.id))
  local waits = select(2, work_left(command)) == 0
  return {elapsed = now - (command.handed_at or now), timeline = waits and timeline(command) or nil}
end)
