-- Shared by every robot script: the words that a robot says outside its queue.
--   robot.remark  JSON: `words`, as the agent gets them; `at`, when they were given; `ends`

local function takes_remarks(robot)
  for _, kind in ipairs(cjson.decode(robot.announced or '{}').kinds or {}) do
    if kind == 'remark' then return true end
  end
  return false
end

local function drop_remark(robot)
  call('HDEL', robot.key, 'remark')
  robot.remark = nil
end

local function cut_off_remark(robot)
  if not robot.remark then return end
  drop_remark(robot)
  publish(robot, {type = 'remark'})
end

-- Adds to a poll's reply what an agent that takes remarks is to say, and how it is to speak.
local function add_speech(robot, reply)
  local remark = robot.remark and cjson.decode(robot.remark)
  if remark and (now >= remark.ends or now < remark.at) then
    drop_remark(robot)
    remark = nil
  end
  if not ((remark or robot.volume or robot.speech_speed) and takes_remarks(robot)) then return end
  reply.volume, reply.speech_speed = robot.volume, robot.speech_speed
  if remark then reply.remark, reply.remark_age = remark.words, now - remark.at end
end
