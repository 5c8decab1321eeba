-- Reads a robot's command in a show, and may first cue or dismiss it. Sent again, it does no harm.
-- Keys: the robot's
-- Arguments:
--   robot    the robot's id
--   id       the command's id
--   cue      its new `allowed`, `shown` and `last_line`: see _pacing.lua
--   dismiss  the show has ended: why
-- Returns: the command's progress, or nothing if the robot has no such command
return with_robot(function(robot)
  local command = load_command(args.id)
  if not command then return {} end
  if is_active(command) then
    if is_unled(command) then save(command, {led_at = now, back_at = now}) end
    if args.dismiss then
      save(command, {dismissed = 1})
      finish(robot, command, 'cancelled', args.dismiss)
    elseif args.cue and args.cue.shown > command.shown then
      save(command, args.cue)
      save(command, {given_at = holds_passage(command) and command.given_at or now})
      -- An agent is handed its moves here, so that its poll need not wait for the disk.
      pace(robot, command, command.owner ~= 'classic')
      publish(robot, {type = 'passage', command_id = command.id})
    elseif now - (command.led_at or command.created_at) > policy.leader_refresh then
      save(command, {led_at = now})
    end
  end
  return {state = command.state, detail = command.detail, dismissed = command.dismissed == 1,
          ready = command.heard_at ~= nil, classic = command.owner == 'classic',
          done = moves_done(command), shown = command.shown, line = command.line,
          line_over = command.line_over, aloud = command.aloud}
end)
