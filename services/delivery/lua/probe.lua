-- Fails if Redis would refuse a write. The key never exists, so nothing reaches the disk.
-- Keys: probe
-- Arguments: none
-- Returns: nothing
call('SET', key('probe'), 1, 'XX')
return {}
