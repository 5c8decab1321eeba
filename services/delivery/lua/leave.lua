-- Notes that a robot's agent has closed its held poll. Its next poll takes that back.
-- Keys: the robot's
-- Arguments:
--   robot            the robot's id
--   owner, instance  which agent it was
-- Returns: nothing
return with_robot(function(robot)
  if robot.holder ~= identity() or robot.left_at then return end
  save(robot, {left_at = now})
  -- This also wakes the agent's next poll, if that has overtaken the closing.
  publish(robot, {type = 'left'})
end)
