-- Cancels everything, and latches.
-- args: robot, stop_id
return with_robot(args.robot, function(robot)
  enrol(robot, true)
  save(robot, {stopped = 1, stop_id = args.stop_id})
  local cancelled = cancel_all(robot, 'The robot was stopped.')
  announce(robot, {type = 'stopped'})
  return {cancelled = cancelled}
end)
