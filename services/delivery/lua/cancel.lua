-- args: robot, id
return with_robot(args.robot, function(robot)
  local command = own_command(robot, args.id)
  if not command then return {refused = 'not_found'} end
  if is_active(command) then finish(robot, command, 'cancelled', 'Cancelled on request.') end
  return {state = command.state}
end)
