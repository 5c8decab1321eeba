-- Stops a robot whose data is from an earlier time, and ends its commands. They may have been
-- performed or cancelled since, so no robot is asked to confirm that it has halted.
-- Keys: the robot's
-- Arguments:
--   robot    the robot's id
--   stop_id  this stop's id
-- Returns: nothing
return with_robot(function(robot)
  for _, command in ipairs(active_commands(robot)) do
    finish(robot, command, 'cancelled', said('ends.restored'), true)
  end
  forget_halt(robot)
  latch(robot, args.stop_id, now)
  return {}
end)
