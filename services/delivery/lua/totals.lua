-- Reads the counters for /metrics.
-- Keys: totals, robots, due, jobs
-- Arguments: none
-- Returns: totals, and the counts robots, busy and planning
local totals = fields('totals')
totals.id = nil
return {totals = totals, robots = call('ZCARD', key('robots')), busy = call('ZCARD', key('due')),
        planning = call('ZCARD', key('jobs'))}
