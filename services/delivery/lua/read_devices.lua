-- Reads what note_routine.lua keeps of a robot's devices.
-- Keys: the robot's
-- Arguments:
--   robot  the robot's id
-- Returns: devices, as JSON; profile, the one that holds for the robot; and now
return {devices = call('HGET', keys.commands, ':devices') or nil,
        profile = (profile_of(load_robot())), now = now}
