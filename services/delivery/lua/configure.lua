-- Changes a robot's settings or token, and fails the commands that it then cannot run.
-- Keys: the robot's
-- Arguments:
--   robot    the robot's id
--   changes  each field's new text; an empty text unsets the field
-- Returns: nothing
return with_robot(function(robot)
  register(robot, true)
  for name, value in pairs(args.changes) do
    if value == '' then
      call('HDEL', robot.key, name)
      robot[name] = nil
    else
      save(robot, {[name] = value})
    end
  end
  fail_incompatible_commands(robot)
  publish(robot, {type = 'configured'})
  return {}
end)
