-- Stores a robot of format 1: some of its commands, or at last the robot itself.
-- Once the robot exists, this changes nothing.
-- Keys: the robot's
-- Arguments:
--   robot     the robot's id
--   commands  each with its id, fields and timeline
--   fields    in the last call: the robot's own
--   queue     with `fields`: the ids of its active commands
--   last_use  with `fields`: its score among the strangers, if it is one
--   numbered  with `fields`: the highest number that a command has had
-- Returns: nothing
if call('EXISTS', keys.robot) == 1 then return end
for _, old in ipairs(args.commands or {}) do
  local command = {id = old.id, events = #old.timeline}
  save(command, old.fields)
  for number, event in ipairs(old.timeline) do
    call('HSET', keys.commands, old.id .. ':' .. number, event)
  end
  if command.once then call('HSET', keys.commands, command.once, old.id) end
  call('ZADD', keys.history, command.number, old.id)
  if not is_active(command) then add_to_history(command) end
end
if not args.fields then return end

save(load_robot(), args.fields)
call('ZADD', keys.robots, 0, args.robot)
if args.last_use then call('ZADD', keys.strangers, args.last_use, args.robot) end
if args.numbered > (tonumber(call('HGET', keys.totals, 'numbered')) or 0) then
  call('HSET', keys.totals, 'numbered', args.numbered)
end
for _, id in ipairs(args.queue) do
  local command = load_command(id)
  if command then
    enqueue(id)
    if part(command, 'job') then call('ZADD', keys.jobs, command.created_at, entry(id)) end
    call('ZADD', keys.due, now, args.robot) -- The next sweep finds its true deadline.
  end
end
