local Encounters = require "talus.rules.encounters"
local command = require "talus.cli.command"
local encounter = require "talus.sim.encounter"
local encounterFlags = require "talus.cli.encounter"
local encounterParams = require "talus.sim.encounter_params"
local fight = require "talus.cli.play.fight"
local newChances = require "talus.cli.play.chances"
local parameters = require "talus.sim.parameters"
local system = require "talus.os"
local talus = require "talus"
local terminal = require "talus.cli.terminal"
local text = require "talus.report.text"
local view = require "talus.cli.play.view"

local HELP = "Type an option's number or name, undo, or quit."

---@type talus.Flag[]
local flags = {
  {
    name = "--seed",
    value = "S",
    parse = command.seed,
    help = "A number or a word, for the same dice (default: a new one)",
  },
  {
    name = "--set",
    value = "NAME=VALUE",
    parse = tostring,
    repeats = true,
    help = "Change a number, such as wasp.count, wasp.level or maxRounds; repeatable",
  },
  { name = "--no-odds", help = "Leave out the chance of winning" },
}
for i, flag in ipairs(encounterFlags.flags) do
  table.insert(flags, i, flag)
end

---@param ... string
local function say(...) io.stdout:write(...) end

---@param operands string[]
---@param options table<string, any>
---@return talus.Fight
local function start(operands, options)
  local plan, written = encounterFlags.plan(operands, options)
  local params, refusal = parameters.of({ params = encounterParams.defaults(written, plan.id) }, options["--set"])
  if not params then return command.misuse(assert(refusal)) end
  for name in talus.pairs(params) do
    if type(params[name]) ~= "number" then
      command.misuse(("talus play has no policies, so leave out %s"):format(name))
    end
  end
  local pack = encounterParams.packAt(encounter.parser(plan), written, plan.id, params)
  local entry, asked = pack:get("talus:encounters", plan.id), {}
  for _, sides in ipairs { plan.players, encounter.sidesWithPlayers(pack, plan.id) } do
    for _, side in ipairs(sides) do
      asked[side] = true
    end
  end
  local isChosen, seed = next(asked) ~= nil, options["--seed"] or system.randomSeed()
  local players = isChosen and plan.players or { entry.sides[1].id }
  local yours = table.concat(isChosen and talus.keys(asked) or players, " and ")
  say(terminal.paint("1", text.shown(entry.name or entry.id)), ", seed ", text.shown(seed), "\n")
  say("You play ", text.shown(yours), isChosen and ". " or "; --player SIDE chooses another. ", HELP, "\n")
  return fight.new(pack, plan.id, players, seed)
end

---A number is a place in the list. Otherwise it is a name or an id, in any case.
---@param question talus.Question
---@param labels string[]
---@param typed string
---@return integer? place
local function placeOf(question, labels, typed)
  local place = tonumber(typed:match "^%d+$" or "")
  if place then return labels[place] and place or nil end
  for i, label in ipairs(labels) do
    if typed:lower():gsub("^(%d+)[ ,]+(%d+)$", "%1,%2") == label:lower() or typed == question.options[i] then
      return i
    end
  end
end

---Piped lines are echoed, so that the output reads as the game did.
---@return string? line Nil at the end of the input.
local function readLine()
  io.stdout:write("> "):flush()
  local line = io.stdin:read()
  line = line and (line:match "%S.*" or ""):match "^.*%S" or line and ""
  if not line or not system.isTerminal(0) then say(text.shown(line or ""), "\n") end
  return line
end

---Reads lines until one answers the question, or undoes the last.
---@param playing talus.Fight
---@param question talus.Question
---@return "answered"|"undone"|"quit"
local function ask(playing, question)
  local labels = view.labels(playing.store:getState(), question)
  for typed in readLine do
    local word, place = typed:lower(), placeOf(question, labels, typed)
    if word == "quit" or word == "exit" then break end
    if word == "undo" then
      if fight.undo(playing) then return "undone" end
      say "There is nothing to undo.\n"
    elseif place then
      fight.answer(playing, question.options[place])
      return "answered"
    elseif word == "" or word == "help" or word == "?" then
      say(HELP, "\n")
    else
      terminal.complain(("%s is not an option; type 1 to %d, a name, undo or quit"):format(text.shown(typed), #labels))
    end
  end
  return "quit"
end

---@param playing talus.Fight
---@param chancesOf? fun(question: talus.Question): talus.Chances?
local function play(playing, chancesOf)
  local store, state = playing.store, playing.store:getState()
  local lastMessage, lastStanding = 0, nil
  while true do
    for _, message in ipairs(store:messages { since = lastMessage }) do
      say(view.message(message))
      lastMessage, lastStanding = message.seq, nil
    end
    local question = store:pending()
    if question then
      local standing = view.standing(state)
      say(standing ~= lastStanding and "\n" .. standing or "", "\n")
      say(view.question(state, question, chancesOf))
      lastStanding = standing
      local outcome = ask(playing, question)
      if outcome == "quit" then return end
      if outcome == "undone" then
        local last = store:messages({ last = 1 })[1]
        lastMessage = last and last.seq or 0
        say(("Back in round %d.\n"):format(assert(Encounters.selectors.outcome(state)).rounds))
      end
    elseif Encounters.selectors.winner(state) then
      say("\n", view.standing(state))
      return
    else
      store:dispatch(fight.TURN)
    end
  end
end

---@type talus.Command
return {
  summary = "Play an encounter by hand, with the odds beside each option",
  usage = "PACK... --encounter ID [FLAG...]",
  example = "talus play content --encounter skirmish --player party --seed 3",
  flags = flags,
  run = function(operands, options)
    local playing = start(operands, options)
    play(playing, not options["--no-odds"] and newChances(playing) or nil)
  end,
}
