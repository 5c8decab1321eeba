-- args: robot, changes (field to text; an empty text unsets the field)
return with_robot(args.robot, function(robot)
  enrol(robot, true)
  for name, value in pairs(args.changes) do
    if value == '' then
      call('HDEL', robot.key, name)
      robot[name] = nil
    else
      save(robot, {[name] = value})
    end
  end
  fail_misfits(robot)
  announce(robot, {type = 'configured'})
  return {}
end)
