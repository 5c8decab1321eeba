-- Cancels all of a robot's commands.
-- Keys: the robot's
-- Arguments:
--   robot            the robot's id
--   stop_id          this stop's id; sent again, it changes nothing
--   latch            also refuse new commands until the robot is resumed
--   idempotency_key  a key's digest; if it has made a command, this stop came before that one
-- Returns: cancelled, a count; and halt
return with_robot(function(robot)
  local once = args.idempotency_key and 'once:' .. args.idempotency_key
  if robot.last_stop == args.stop_id then
    save(robot, {last_stop = args.stop_id}) -- a write, so that a wait for replicas covers the first
    if args.latch then remember({stopped = args.stop_id, at = robot.latched_at or now}) end
    return {cancelled = 0, halt = halt_of(robot)}
  end
  if once and call('HEXISTS', keys.commands, once) == 1 then
    return {cancelled = 0, halt = halt_of(robot)}
  end
  register(robot)
  local cancelled = args.latch and latch(robot, args.stop_id, now)
    or cancel_all(robot, said('ends.stopped'))
  save(robot, {last_stop = args.stop_id, stopped_at = now})
  remember({cleared = now})
  return {cancelled = cancelled, halt = halt_of(robot)}
end)
