-- Lets a stopped robot take commands again.
-- Keys: the robot's
-- Arguments:
--   robot    the robot's id
--   stop_id  if given, it must be the latest stop's
-- Returns: nothing, or refused
return with_robot(function(robot)
  if robot.stopped ~= 1 then return {} end
  if args.stop_id and args.stop_id ~= robot.stop_id then return {refused = 'stale_stop'} end
  save(robot, {stopped = 0})
  publish(robot, {type = 'resumed'})
  return {}
end)
