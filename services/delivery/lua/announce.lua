-- Tells a space's listeners of an event.
-- Keys: none
-- Arguments:
--   event  its `type` and fields
-- Returns: nothing
announce(args.event)
