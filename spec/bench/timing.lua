local timing = {}

function timing.seconds(run)
  collectgarbage()
  local start = os.clock()
  run()
  return os.clock() - start
end

--- The median of time(a) / time(b), the two taking turns.
function timing.ratio(a, b)
  local ratios = {}
  for round = 1, 5 do
    ratios[round] = timing.seconds(a) / timing.seconds(b)
  end
  table.sort(ratios)
  return ratios[3]
end

return timing
