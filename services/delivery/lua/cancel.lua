-- Cancels one command. One that has ended keeps its state.
-- Keys: robot:<robot>, queue:<robot>, command:<id>, timeline:<id>
-- Arguments:
--   robot  the robot's id
--   id     the command's id
-- Returns: state, or refused
return with_robot(args.robot, function(robot)
  local command = own_command(robot, args.id)
  if not command then return {refused = 'not_found'} end
  if is_active(command) then finish(robot, command, 'cancelled', 'Cancelled on request.') end
  return {state = command.state}
end)
