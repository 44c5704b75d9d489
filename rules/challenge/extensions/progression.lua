-- The progression extension: milestones award points, and points buy what the author offers.
local definitions = require "talus.rules.challenge.definitions"
local records = require "talus.rules.challenge.records"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"
local types = require "talus.rules.challenge.types"

local PRICE_OF_A_LEVEL = { st = 10, ht = 10, dx = 20, iq = 20, will = 5, perception = 5 }
local HIGHEST_SCORE = 100
local KINDS = { { "skill", "points" }, { "attribute", "score" }, { "addTrait", "price" }, { "removeTrait", "price" } }

---@alias Challenge.Quote { status: "ready"|"developed"|"blocked", reason: string?, price: integer? }

local RECEIPT = {
  type = "record",
  fields = {
    { name = "profile", type = records.idOf "profile", required = true },
    { name = "milestone", type = records.idOf "milestone", required = true },
  },
}
local OFFERS = records.entries {
  { name = "profile", type = records.idOf "profile" },
  { name = "unlocked", type = "boolean" },
  { name = "reopens", type = "list", of = records.idOf "challenge" },
  { name = "skill", type = records.idOf "skill" },
  { name = "points", type = records.POINTS },
  { name = "attribute", type = records.ATTRIBUTE },
  { name = "score", type = records.ATTRIBUTE_SCORE },
  { name = "addTrait", type = records.idOf "trait" },
  { name = "removeTrait", type = records.idOf "trait" },
  { name = "price", type = records.POINTS },
}
local MILESTONES = records.entries { { name = "points", type = "whole", min = 1, max = 10000, required = true } }
local OPTIONS = {
  type = "record",
  fields = {
    { name = "milestones", type = MILESTONES },
    { name = "receipts", type = "list", of = RECEIPT },
    { name = "offers", type = OFFERS },
  },
}

---@param offer table
---@param path string
---@param report talus.ReportFault
local function checkKind(offer, path, report)
  local count, needed = 0, nil
  for _, kind in ipairs(KINDS) do
    if offer[kind[1]] ~= nil then
      count, needed = count + 1, kind[2]
    end
  end
  if count ~= 1 then
    report(path, "needs exactly one of skill, attribute, addTrait and removeTrait")
    return
  end
  for _, field in ipairs { "points", "score", "price" } do
    if (offer[field] ~= nil) ~= (field == needed) then
      report(
        path .. "." .. field,
        field == needed and "is missing" or "is refused: this kind of offer takes " .. needed
      )
    end
  end
end

---@param options table
---@param path string
---@param report talus.ReportFault
local function check(options, path, report)
  definitions.each(options.offers, path .. ".offers", function(offer, offerPath)
    definitions.checkDistinct(offer.reopens, {}, offerPath .. ".reopens", report)
    checkKind(offer, offerPath, report)
  end)
  definitions.checkDistinct(options.receipts, { "profile", "milestone" }, path .. ".receipts", report)
end

---Each of these gives an offer's price and its actions; or nothing, if it would change nothing.
---@type table<string, fun(game: Challenge.Game, state: table, id: string, offer: table): integer?, talus.Action[]?>
local PURCHASES = {}

function PURCHASES.skill(game, state, id, offer)
  local price = offer.points - game.lookup.points(state, id, offer.skill)
  if price > 0 then return price, { slice.change({ "profiles", id, "points" }, { [offer.skill] = offer.points }) } end
end

function PURCHASES.attribute(game, state, id, offer)
  local levels = offer.score - game.lookup.score(state, id, offer.attribute)
  local changes = { game.actions.setAttribute(id, offer.attribute, offer.score) }
  for _, follower in ipairs(offer.attribute == "iq" and { "will", "perception" } or {}) do
    local own = game.lookup.own(state, id, follower)
    changes[#changes + 1] = own and game.actions.setAttribute(id, follower, math.min(own + levels, HIGHEST_SCORE))
  end
  if levels > 0 then return levels * PRICE_OF_A_LEVEL[offer.attribute], changes end
end

function PURCHASES.trait(game, state, id, offer)
  local traits, has = {}, false
  for _, trait in ipairs(game.selectors.traits(state, id)) do
    has = has or trait == (offer.addTrait or offer.removeTrait)
    traits[#traits + 1] = trait ~= offer.removeTrait and trait or nil
  end
  traits[#traits + 1] = offer.addTrait
  if has == (offer.removeTrait ~= nil) then return offer.price, { slice.changeProfile(id, { traits = traits }) } end
end

---@param game Challenge.Game
---@param state table
---@param id any
---@param offer table
---@return Challenge.Quote
---@return talus.Action[]? changes
local function quote(game, state, id, offer)
  local balance = game.selectors.points(state, id)
  local price, changes =
    PURCHASES[offer.skill and "skill" or offer.attribute and "attribute" or "trait"](game, state, id, offer)
  local reason = (offer.profile or id) ~= id and "not-offered"
    or offer.unlocked == false and not slice.read(state, "unlocked")[offer.id] and "locked"
    or not slice.read(state, "profiles", id).isDeveloping and "window-closed"
    or (not price or slice.read(state, "profiles", id, "bought")[offer.id]) and "already-developed"
    or price > balance and "insufficient-points"
    or nil
  return { status = reason and "blocked" or "ready", reason = reason, price = price }, changes
end

---@param game Challenge.Game
---@param options table
local function addAwards(game, options)
  local milestones = definitions.byId(options.milestones)
  for _, milestone in pairs(milestones) do
    milestone.receipts = {}
  end
  for _, receipt in talus.ipairs(options.receipts or {}) do
    milestones[receipt.milestone].receipts[receipt.profile] = true
  end

  function game.selectors.points(state, profile) return game.lookup.own(state, profile, "unspent") or 0 end

  function game.actions.award(profile, milestone)
    return { type = types.AWARD, profile = profile, milestone = milestone }
  end
  game.thunks[types.AWARD] = function(dispatch, getState, action)
    local id, milestone = action.profile, records.find(milestones, "milestone", action.milestone)
    local balance = game.selectors.points(getState(), id)
    if not milestone.receipts[id] then
      local message = '%s has no receipt for this; add { profile = "%s", milestone = "%s" } to receipts'
      talus.raise(records.ERROR, message:format(id, id, milestone.id), "progression.receipts")
    end
    if slice.read(getState(), "profiles", id, "receipts")[milestone.id] then
      return { status = "reused", points = 0 }
    end
    dispatch(slice.change({ "profiles", id, "receipts" }, { [milestone.id] = true }))
    dispatch(slice.changeProfile(id, { unspent = balance + milestone.points }))
    return { status = "awarded", points = milestone.points }
  end
end

---@param game Challenge.Game
---@param options true|table
local function install(game, options)
  options = options ~= true and options or {}
  local actions, thunks, offers = game.actions, game.thunks, definitions.byId(options.offers)
  addAwards(game, options)

  function actions.openDevelopment(profile) return { type = types.SET_WINDOW, profile = profile, isOpen = true } end
  function actions.closeDevelopment(profile) return { type = types.SET_WINDOW, profile = profile } end
  thunks[types.SET_WINDOW] = function(dispatch, _, action)
    local id = records.find(game.defined.profiles, "profile", action.profile).id
    dispatch(slice.changeProfile(id, { isDeveloping = action.isOpen or talus.null }))
  end

  function actions.unlock(offer) return { type = types.UNLOCK, offer = offer } end
  thunks[types.UNLOCK] = function(dispatch, _, action)
    dispatch(slice.change({ "unlocked" }, { [records.find(offers, "offer", action.offer).id] = true }))
  end

  function game.selectors.quote(state, profile, offer)
    return (quote(game, state, profile, records.find(offers, "offer", offer)))
  end

  function actions.develop(profile, offer) return { type = types.DEVELOP, profile = profile, offer = offer } end
  thunks[types.DEVELOP] = function(dispatch, getState, action)
    local id, offer = action.profile, records.find(offers, "offer", action.offer)
    local result, changes = quote(game, getState(), id, offer)
    if result.reason then return result end
    dispatch(slice.changeProfile(id, { unspent = game.selectors.points(getState(), id) - result.price }))
    dispatch(slice.change({ "profiles", id, "bought" }, { [offer.id] = true }))
    for _, change in ipairs(changes or {}) do
      dispatch(change)
    end
    for _, challenge in talus.ipairs(offer.reopens or {}) do
      dispatch(actions.advance(challenge))
    end
    result.status = "developed"
    return result
  end
end

---@class Challenge.Actions
---With `progression`, `award(profile, milestone)` pays a milestone's points once. Returns the `points` and a `status`,
---`awarded` or `reused`. It raises if the profile has no receipt for the milestone.
---@field award fun(...): talus.Action
---With `progression`, `openDevelopment(profile)` lets a profile buy offers.
---@field openDevelopment fun(...): talus.Action
---With `progression`, `closeDevelopment(profile)` stops a profile from buying offers.
---@field closeDevelopment fun(...): talus.Action
---With `progression`, `unlock(offer)` opens an offer that was defined with `unlocked = false`.
---@field unlock fun(...): talus.Action
---With `progression`, `develop(profile, offer)` buys an offer. Returns the `price` and a `status`: `developed`, or
---`blocked` with a `reason`.
---@field develop fun(...): talus.Action

---@class Challenge.Selectors
---With `progression`, `points(state, profile)` returns a profile's unspent points.
---@field points function
---With `progression`, `quote(state, profile, offer)` returns an offer's `price` and a `status`: `ready`, or `blocked`
---with a `reason`.
---@field quote function

---@type Challenge.Extension
return {
  options = { type = "union", types = { "boolean", OPTIONS } },
  kinds = { "milestones" },
  check = check,
  install = install,
}
