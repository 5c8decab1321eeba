-- Cancels all of a robot's commands, and refuses new ones until it is resumed.
-- Keys: robot:<robot>, queue:<robot>, its commands' keys, robots, strangers
-- Arguments:
--   robot    the robot's id
--   stop_id  this stop's new id
-- Returns: cancelled, a count
return with_robot(args.robot, function(robot)
  register(robot, true)
  save(robot, {stopped = 1, stop_id = args.stop_id})
  local cancelled = cancel_all(robot, 'The robot was stopped.')
  publish(robot, {type = 'stopped'})
  return {cancelled = cancelled}
end)
