-- Leases the story that has waited longest, or whose planner's lease has run out.
-- Keys: jobs, command:<id>
-- Arguments: none
-- Returns: job, if there is one
while true do
  local id = call('ZRANGEBYSCORE', key('jobs'), '-inf', now, 'LIMIT', 0, 1)[1]
  if not id then return {} end
  call('ZREM', key('jobs'), id)
  local robot_id = call('HGET', key('command', id), 'robot')
  local job = robot_id and with_robot(robot_id, function()
    local request, plan, checkpoint =
      unpack(call('HMGET', key('command', id), 'job', 'plan', 'checkpoint'))
    if not request then return end
    call('ZADD', key('jobs'), now + policy.lease, id)
    return {id = id, robot = robot_id, request = request, plan = plan,
            checkpoint = checkpoint or nil, lease = call('HINCRBY', key('command', id), 'lease', 1)}
  end)
  if job then return {job = job} end
end
