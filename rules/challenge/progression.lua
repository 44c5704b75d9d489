-- The progression extension: milestones award points, and points buy what the author offers.
local definitions = require "talus.rules.challenge.definitions"
local form = require "talus.rules.form"
local ranges = require "talus.rules.challenge.ranges"
local slice = require "talus.rules.challenge.slice"
local talus = require "talus"
local types = require "talus.rules.challenge.types"

local PRICE_OF_A_LEVEL = { st = 10, ht = 10, dx = 20, iq = 20, will = 5, perception = 5 }
local HIGHEST_SCORE = 100
local KINDS = { { "skill", "points" }, { "attribute", "score" }, { "addTrait", "price" }, { "removeTrait", "price" } }

---@alias Challenge.Quote { status: "ready"|"developed"|"blocked", reason: string?, price: integer? }

---@type Form
local function isOfOneKind(offer, path, fault)
  local count, needed = 0, nil
  for _, kind in ipairs(KINDS) do
    if offer[kind[1]] ~= nil then
      count, needed = count + 1, kind[2]
    end
  end
  if count ~= 1 then return fault(path, "needs exactly one of skill, attribute, addTrait and removeTrait") end
  for _, field in ipairs { "points", "score", "price" } do
    if (offer[field] ~= nil) ~= (field == needed) then
      fault(path .. "." .. field, field == needed and "is missing" or "is refused: this kind of offer takes " .. needed)
    end
  end
end

---@param d Challenge.Definitions
---@param options any
---@return Form
local function formOf(d, options)
  if options == true then return form.any end
  local milestones = definitions.byId(form.isTable(options) and options.milestones)
  local profile, trait = form.among(d.profiles, "profile"), form.among(d.traits, "trait")
  return form.record({}, {
    milestones = definitions.records({ points = form.whole(1, 10000) }, {}),
    receipts = definitions.distinct(
      form.record { profile = profile, milestone = form.among(milestones, "milestone") },
      "profile",
      "milestone"
    ),
    offers = definitions.records({}, {
      profile = profile,
      unlocked = form.boolean,
      reopens = definitions.distinct(form.among(d.challenges, "challenge")),
      skill = form.among(d.skills, "skill"),
      points = ranges.POINTS,
      attribute = ranges.ATTRIBUTE_NAME,
      score = ranges.ATTRIBUTE,
      addTrait = trait,
      removeTrait = trait,
      price = ranges.POINTS,
    }, isOfOneKind),
  })
end

---Each of these gives an offer's price and its actions; or nothing, if it would change nothing.
---@type table<string, fun(game: Challenge.Game, state: table, id: string, offer: table): integer?, talus.Action[]?>
local PURCHASES = {}

function PURCHASES.skill(game, state, id, offer)
  local price = offer.points - game.sheets.points(state, id, offer.skill)
  if price > 0 then return price, { slice.change({ "profiles", id, "points" }, { [offer.skill] = offer.points }) } end
end

function PURCHASES.attribute(game, state, id, offer)
  local levels = offer.score - game.sheets.score(state, id, offer.attribute)
  local changes = { game.actions.setAttribute(id, offer.attribute, offer.score) }
  for _, follower in ipairs(offer.attribute == "iq" and { "will", "perception" } or {}) do
    local own = game.sheets.own(state, id, follower)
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
  if has == (offer.removeTrait ~= nil) then return offer.price, { game.sheets.change(id, { traits = traits }) } end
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

  function game.selectors.points(state, profile) return game.sheets.own(state, profile, "unspent") or 0 end

  function game.actions.award(profile, milestone)
    return { type = types.AWARD, profile = profile, milestone = milestone }
  end
  game.thunks[types.AWARD] = function(dispatch, getState, action)
    local id, milestone = action.profile, ranges.find(milestones, "milestone", action.milestone)
    local balance = game.selectors.points(getState(), id)
    if not milestone.receipts[id] then
      local message = '%s has no receipt for this; add { profile = "%s", milestone = "%s" } to receipts'
      talus.raise(ranges.ERROR, message:format(id, id, milestone.id), "progression.receipts")
    end
    if slice.read(getState(), "profiles", id, "receipts")[milestone.id] then
      return { status = "reused", points = 0 }
    end
    dispatch(slice.change({ "profiles", id, "receipts" }, { [milestone.id] = true }))
    dispatch(game.sheets.change(id, { unspent = balance + milestone.points }))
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
    local id = ranges.find(game.defined.profiles, "profile", action.profile).id
    dispatch(game.sheets.change(id, { isDeveloping = action.isOpen or talus.null }))
  end

  function actions.unlock(offer) return { type = types.UNLOCK, offer = offer } end
  thunks[types.UNLOCK] = function(dispatch, _, action)
    dispatch(slice.change({ "unlocked" }, { [ranges.find(offers, "offer", action.offer).id] = true }))
  end

  function game.selectors.quote(state, profile, offer)
    return (quote(game, state, profile, ranges.find(offers, "offer", offer)))
  end

  function actions.develop(profile, offer) return { type = types.DEVELOP, profile = profile, offer = offer } end
  thunks[types.DEVELOP] = function(dispatch, getState, action)
    local id, offer = action.profile, ranges.find(offers, "offer", action.offer)
    local result, changes = quote(game, getState(), id, offer)
    if result.reason then return result end
    dispatch(game.sheets.change(id, { unspent = game.selectors.points(getState(), id) - result.price }))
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

---@type Challenge.Extension
return { form = formOf, install = install }
