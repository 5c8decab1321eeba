-- Reads a robot, with the profile that holds for it.
-- Keys: the robot's
-- Arguments:
--   robot            the robot's id
--   idempotency_key  a key's digest to look up
-- Returns: robot, and earlier: the id of the command that the idempotency key made
return with_robot(function(robot)
  local found, first = load_robot(), first_command(robot)
  found.profile, found.profile_source = profile_of(robot)
  local has_left = robot.left_at and now - robot.left_at >= policy.comeback
  found.online, found.clash = is_present(robot) and not has_left, has_clash(robot, now)
  found.active = #queued_ids()
  found.running = first and first.state == 'running' and first.id or nil
  found.gesturing, found.remark = first and first.gives_way, nil
  found.halt = halt_of(robot)
  local once = args.idempotency_key and 'once:' .. args.idempotency_key
  return {robot = found, earlier = once and call('HGET', keys.commands, once) or nil}
end)
