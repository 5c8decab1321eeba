-- Does one task of a sweep.
-- Keys: the robot's
-- Arguments:
--   robot  the robot's id
--   task   'settle': end its overdue commands; 'forget_command'; or 'forget_stranger'
--   id     the command to forget
--   aged   the stranger was listed for its age, not to make room
-- Returns: done, which is false if it has to stay
if args.task == 'settle' then
  reschedule(load_robot())
elseif args.task == 'forget_command' then
  forget_command(args.id)
else
  local last_use = tonumber(call('ZSCORE', keys.strangers, args.robot))
  if not last_use or args.aged and last_use > now - policy.history_age then return {done = true} end
  if queued_ids()[1] then
    call('ZADD', keys.strangers, now, args.robot)
    return {done = last_use < now - policy.presence_refresh}
  end
  forget_robot()
end
return {done = true}
