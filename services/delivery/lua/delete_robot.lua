-- Cancels a robot's commands, and forgets the robot and its history.
-- Keys: robot:<robot>, queue:<robot>, history:<robot>, its commands' keys, robots, strangers, due
-- Arguments:
--   robot  the robot's id
-- Returns: nothing, or refused
return with_robot(args.robot, function(robot)
  if not robot.changed_at then return {refused = 'not_found'} end
  cancel_all(robot, 'The robot was deleted.')
  forget_robot(robot.id)
  publish(robot, {type = 'deleted'})
  return {}
end)
