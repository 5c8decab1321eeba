-- Keeps the digest of the first API key that any replica made.
-- Keys: api_key
-- Arguments:
--   digest  that of the caller's new key
-- Returns: digest, of the key in force
call('SET', KEYS[1], args.digest, 'NX')
return {digest = call('GET', KEYS[1])}
