-- args: robot
return with_robot(args.robot, function(robot)
  if not robot.changed_at then return {refused = 'not_found'} end
  cancel_all(robot, 'The robot was deleted.')
  forget_robot(robot.id)
  announce(robot, {type = 'deleted'})
  return {}
end)
