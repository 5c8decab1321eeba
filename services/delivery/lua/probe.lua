-- Fails if Redis would refuse a write. The key never exists, so nothing reaches the disk.
-- Keys: probe
-- Arguments: none
-- Returns: history, the replication id, which a restart or a failover changes; an ACL may hide it
call('SET', KEYS[1], 1, 'XX')
local info = policy.may_fail_over and redis.pcall('INFO', 'replication')
return {history = type(info) == 'string' and info:match('master_replid:(%x+)') or nil}
