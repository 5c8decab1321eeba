-- Gives a robot a few words to say outside its queue, in place of any that it is still saying.
-- Keys: the robot's
-- Arguments:
--   robot    the robot's id
--   remark   its id, text, audio and seconds
--   kept_ms  how long polls list it. The robot falls silent when they no longer do
--   age_ms   how long ago the message came that it answers; a stop since then silences it
-- Returns: aloud, if the robot takes it and has a speaker
return with_robot(function(robot)
  local agent, first = cjson.decode(robot.announced or '{}'), first_command(robot)
  if robot.remark then drop_remark(robot) end -- also from a robot that has gone since
  if not (is_present(robot) and takes_remarks(robot)) or robot.stopped == 1
      or now - args.age_ms < (robot.stopped_at or 0) then
    return {}
  end
  -- A story's own words are never talked over.
  if first and first.state == 'running' and (first.score_steps or first.show) then return {} end
  save(robot, {remark = cjson.encode({words = args.remark, at = now, ends = now + args.kept_ms})})
  publish(robot, {type = 'remark', detail = args.remark.text, seconds = args.remark.seconds,
                  audio = args.remark.audio})
  return {aloud = agent.speaker}
end)
