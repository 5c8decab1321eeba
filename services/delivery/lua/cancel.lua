-- Cancels one command. One that has ended keeps its state.
-- Keys: the robot's
-- Arguments:
--   robot  the robot's id
--   id     the command's id
-- Returns: state, or refused
return with_robot(function(robot)
  local command = load_command(args.id)
  if not command then return {refused = 'not_found'} end
  if is_active(command) then finish(robot, command, 'cancelled', said('ends.cancelled')) end
  return {state = command.state}
end)
