-- Keeps the digest of the first API key that any replica made.
-- args: digest
call('SET', key('api_key'), args.digest, 'NX')
return {digest = call('GET', key('api_key'))}
