-- Makes again those of a robot's recent writes that a failover has lost. Others change nothing.
-- A resume is never made again: only a person lifts a stop.
-- Keys: the robot's
-- Arguments:
--   robot  the robot's id
--   notes  what `remember` was given, oldest first:
--     stopped, at          a latch, by its stop's id
--     cleared              the time of any stop
--     ended, state, ...    a command's end
--     handed, owner, once  a command that a robot received
--     handed, given        how many moves of a paced story a classic robot received
-- Returns: redone, a count
local STOPPED = said('ends.stopped')
local LOST = said('ends.writes_lost')

local function redo_hand_out(robot, command, note)
  while queued_ids()[1] ~= command.id do finish(robot, first_command(robot), 'unconfirmed', LOST) end
  if note.given then
    if (command.given or 0) < note.given then finish(robot, command, 'unconfirmed', LOST) end
  elseif command.state == 'queued' then
    -- The rest of a lost plan might be planned otherwise a second time.
    if command.complete ~= 1 then return finish(robot, command, 'unconfirmed', LOST) end
    hand_out(robot, command, note.owner)
  end
end

local function redo(robot, note)
  local id = note.ended or note.handed
  local command = id and load_command(id)
  if note.stopped then
    if (robot.latched_at or 0) < note.at then latch(robot, note.stopped, note.at) end
  elseif note.cleared then
    for _, one in ipairs(active_commands(robot)) do
      if one.created_at < note.cleared then finish(robot, one, 'cancelled', STOPPED) end
    end
  elseif not command then
    -- The command itself is lost. Its sender's retry must not have it performed again.
    if note.once and robot.changed_at then call('HSETNX', keys.commands, note.once, id) end
  elseif is_active(command) then
    if note.handed then return redo_hand_out(robot, command, note) end
    finish(robot, command, note.state, note.detail, note.reported)
  end
end

return with_robot(function(robot)
  local redone = 0
  for _, note in ipairs(args.notes) do
    local before = #published
    redo(robot, note)
    if #published > before then redone = redone + 1 end
  end
  return {redone = redone}
end)
