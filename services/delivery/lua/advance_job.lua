-- Renews a planner's lease, and stores what it planned. Only the latest lease counts, so a
-- planner that wakes late changes nothing.
-- Keys: the robot's
-- Arguments:
--   robot              the robot's id
--   id                 the command's id
--   lease              the number of the caller's lease
--   content, segments  if more is planned: the fields to store, and how many segments they hold
--   failure            if planning failed: why
-- Returns: held, which is false once the story is not the caller's to plan
return with_robot(function(robot)
  local command = load_command(args.id)
  if not (command and is_active(command) and command.lease == args.lease
          and command.complete ~= 1) then
    return {held = false}
  end
  if args.failure then
    finish(robot, command, 'failed', args.failure)
    return {held = false}
  end
  call('ZADD', keys.jobs, now + policy.lease, entry(command.id))
  if not args.content then return {held = true} end

  local moves_before = #cjson.decode(command.durations)
  save(command, args.content)
  save(command, {planned_at = now})
  local complete = command.complete == 1
  if complete then
    call('ZREM', keys.jobs, entry(command.id))
    drop_parts(command, {'job', 'checkpoint'})
    if command.degraded == 1 then call('HINCRBY', keys.totals, 'degraded', 1) end
  end
  record_event(robot, command, {type = 'planned', segments = args.segments, complete = complete})
  if fail_if_incompatible(robot, command) then return {held = false} end
  if command.state == 'running' then
    choose_timekeeper(robot, command, moves_before)
    pace(robot, command, false)
  end
  return {held = true}
end)
