-- Reads what note_routine.lua keeps of one command.
-- Keys: the robot's
-- Arguments:
--   robot  the robot's id
--   id     the command's id
--   after  to get readings: the number of the last one that the caller has
-- Returns: place and pages; or refused
local command = load_command(args.id)
if not command then return {refused = 'not_found'} end
local names, pages = args.after and reading_pages(command) or {}, {}
for i = #names, 1, -1 do
  local text = part(command, names[i])
  if text then
    table.insert(pages, 1, text)
    if tonumber(text:match('%d+')) <= args.after + 1 then break end
  end
end
return {place = command.place, pages = pages}
