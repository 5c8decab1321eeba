-- Cancels a robot's commands, and forgets the robot and its history.
-- Keys: the robot's
-- Arguments:
--   robot  the robot's id
-- Returns: nothing, or refused
return with_robot(function(robot)
  if not robot.changed_at then return {refused = 'not_found'} end
  cancel_all(robot, said('ends.deleted'))
  forget_robot()
  remember({deleted = true})
  publish(robot, {type = 'deleted'})
  return {}
end)
