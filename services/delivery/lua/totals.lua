local totals = fields('totals')
totals.id = nil
return {totals = totals, robots = call('ZCARD', key('robots')), busy = call('ZCARD', key('due')),
        planning = call('ZCARD', key('jobs'))}
