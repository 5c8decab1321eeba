-- Cancels all of a robot's commands.
-- Keys: robot:<robot>, queue:<robot>, its commands' keys, robots, strangers,
--   once:<robot>:<idempotency_key>
-- Arguments:
--   robot            the robot's id
--   stop_id          this stop's id; sent again, it changes nothing
--   latch            also refuse new commands until the robot is resumed
--   idempotency_key  a key's digest; if it has made a command, this stop came before that one
-- Returns: cancelled, a count; and halt
return with_robot(args.robot, function(robot)
  local once = args.idempotency_key and key('once', robot.id .. ':' .. args.idempotency_key)
  if call('HGET', robot.key, 'last_stop') == args.stop_id or once and call('EXISTS', once) == 1 then
    return {cancelled = 0, halt = halt_of(robot)}
  end
  register(robot, args.latch)
  if args.latch then save(robot, {stopped = 1, stop_id = args.stop_id}) end
  local cancelled = cancel_all(robot, 'The robot was stopped.')
  if args.latch then publish(robot, {type = 'stopped'}) end
  save(robot, {last_stop = args.stop_id, stopped_at = now})
  return {cancelled = cancelled, halt = halt_of(robot)}
end)
