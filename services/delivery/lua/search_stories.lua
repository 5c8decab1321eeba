-- Searches one batch of stories, so that a large library never holds up a stop.
-- Keys: words
-- Arguments:
--   ids    the stories to search
--   terms  texts that must all occur
-- Returns: ids, of those that match
local found = {}
for _, id in ipairs(args.ids) do
  local words = call('HGET', KEYS[1], id)
  local matches = words
  for _, term in ipairs(args.terms) do
    matches = matches and string.find(words, term, 1, true)
  end
  if matches then found[#found + 1] = id end
end
return {ids = found}
