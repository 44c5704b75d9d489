---@meta
-- The types of what the C core provides, for editors and the type checker. This file is never run.

---A plain action: data with a type.
---@alias talus.Action { type: string, [any]: any }

---@alias talus.Dispatchable talus.Action|talus.Thunk|talus.ThunkFunction|table|nil
---@alias talus.Dispatch fun(action: talus.Dispatchable|talus.Program, ...: any): ...
---@alias talus.GetState fun(): table
---@alias talus.ThunkFunction fun(dispatch: talus.Dispatch, getState: talus.GetState): ...
---@alias talus.Reaction fun(dispatch: talus.Dispatch, getState: talus.GetState, actionOrEvent: any): ...
---@alias talus.Subscriber fun(events: talus.Event[], cause: "commit"|"question"|"undo"|"redo"|"restore"|"content")
---@alias talus.Scalar boolean|number|string|userdata

---@class talus.Thunk
---@field type string
---@overload fun(dispatch: talus.Dispatch, getState: talus.GetState): ...

---@class talus.Event
---@field name string
---@field data any

---@class talus.Error
---@field code string
---@field message string
---@field path? string Where in the state or the argument.
---@field where? string The file and line of the game's code.
---@field chain? string[] The dispatches that were running, outermost first.
---@field line? integer In JSON.
---@field column? integer In JSON, or in dice notation.
---@field faults? talus.Fault[] All that is wrong with a pack, a program or JSON.
---@field step? integer Where a replay differs.
---@field errors? any[] What subscribers raised.

---@class talus.Store
local Store = {}

---Runs an action as a transaction, and returns what its thunk returns.
---@param action talus.Dispatchable|talus.Program
---@param ... any For a program: the ids of its actor and its target; or its bindings and its source.
---@return any ...
function Store:dispatch(action, ...) end

---Returns a live view of the state. Only a slice's own reducer can write through a view.
---@return table
function Store:getState() end

---Returns the entries of the log that match the query, oldest first.
---@param query? talus.MessageQuery
---@return talus.Message[]
function Store:messages(query) end

---Queues the reaction after each action of that type. Returns a function that removes the reaction.
---@param actionType string
---@param reaction talus.Reaction
---@return fun() remove
function Store:onAction(actionType, reaction) end

---Queues the reaction after each event of that name. Returns a function that removes the reaction.
---@param name string
---@param reaction talus.Reaction
---@return fun() remove
function Store:onEvent(name, reaction) end

---Calls the subscriber after each commit, question, undo, redo, restore or change of pack. The subscriber can only
---look. Returns a function that unsubscribes it.
---@param subscriber talus.Subscriber
---@return fun() unsubscribe
function Store:subscribe(subscriber) end

---A digest of the state, the dice and any open question, in hexadecimal.
---@return string
function Store:hash() end

---How many dice have been drawn since seeding, from all streams.
---@return integer
function Store:draws() end

---Takes back one transaction: its state, dice and log. Returns false if there is none, as always without the store's
---`history` option.
---@return boolean
function Store:undo() end

---Goes forward again by one transaction that was undone. Returns false if there is none.
---@return boolean
function Store:redo() end

---Returns how many transactions can be undone, and how many can be redone.
---@return integer undos
---@return integer redos
function Store:history() end

---Forgets every step that could be undone or redone. Call it once a game is set up, so that undo stops there.
function Store:clearHistory() end

---Returns an independent copy of the store, with its rules, reactions and middleware, and no subscribers or history.
---@return talus.Store
function Store:fork() end

---Runs the action on the real dice, returns a plain copy of what `look` gives, and rolls back.
---@param action talus.Dispatchable
---@param look? fun(state: table, ...): ... By default it gives the action's results.
---@param options? talus.PreviewOptions
---@return any ...
function Store:preview(action, look, options) end

---Runs the action once for every way that the dice can fall, and adds up the probabilities.
---@param action talus.Dispatchable
---@param measure? talus.Measure By default the action's result.
---@param options? talus.OddsOptions
---@return talus.Odds
function Store:odds(action, measure, options) end

---Returns the question that the store is paused at, or nil if it is not paused.
---@return talus.Question?
function Store:pending() end

---Sets the policy that answers the questions put to `who`. A nil policy removes it.
---@param who string Or "*", for anyone without a policy of their own.
---@param policy? talus.Policy
function Store:setPolicy(who, policy) end

---Finds best play for a goal, exactly. Returns a solution, with the mean score and a policy that plays that way.
---@param goal talus.Goal
---@param options? talus.SolveOptions
---@return talus.Solution
function Store:solve(goal, options) end

---Returns a save of the state, the dice and the log, as JSON.
---@return string
function Store:save() end

---Puts the store back as it was when `store:save` gave this text. A damaged or newer save raises, and the store stays
---as it was.
---@param text string
---@return string[] unknown The ids in it that the pack no longer defines.
---@return talus.LostQuestion?
function Store:restore(text) end

---Writes a save to a file. The old file stays whole until the new one is.
---@param path string
function Store:saveFile(path) end

---Reads a save from a file and restores it, with the results and errors of `store:restore`.
---@param path string
---@return string[] unknown
---@return talus.LostQuestion?
function Store:restoreFile(path) end

---Plays on with another pack, and clears the history.
---@param pack talus.Pack
---@return string[] unknown The ids in the state that it lacks.
---@return talus.LostQuestion?
function Store:setContent(pack) end

---Starts a recording, in place of any other, and clears the history. Returns the recorder.
---@return talus.Recorder
function Store:record() end

---Plays a recording, with subscribers quiet. A mismatch raises, and puts the store back.
---@param text string
---@return integer steps
function Store:replay(text) end

---@class talus.Die
---@field sides integer
---@field value integer
---@field dropped boolean
---@field subtracted? boolean It follows an open-ended fumble.

---@class talus.Roll
---@field total integer
---@field text string
---@field dice talus.Die[] In the order drawn.
---@field labels? table<string, integer> The total of each, if the notation has any.

---Call it for a total.
---@class talus.Cup
---@overload fun(variables?: table): integer
local Cup = {}

---Rolls the dice, and returns the total with each die and a text that shows them. It raises outside a dispatch, and in
---a reducer, selector or subscriber, unless the cup is a generator's.
---@param variables? table
---@return talus.Roll
function Cup:roll(variables) end

---Rolls, and gives the faces that are not dropped, highest first.
---@param variables? table
---@return integer[]
function Cup:sorted(variables) end

---Returns a cup that rolls twice the dice and adds the modifiers once, as a critical hit does.
---@return talus.Cup
function Cup:doubled() end

---Returns the exact odds of each total. It rolls nothing, and so works anywhere. Odds that would take too long to
---compute raise `limit_exceeded`.
---@param variables? table
---@return talus.Odds
function Cup:odds(variables) end

---A dense grid of scalars, counted from 1.
---@class talus.Grid
---@field width integer
---@field height integer
local Grid = {}

---Returns the value of a cell. It raises outside the grid.
---@param x integer
---@param y integer
---@return talus.Scalar
function Grid:get(x, y) end

---Writes a value in a cell. It raises outside the grid.
---@param x integer
---@param y integer
---@param value talus.Scalar
function Grid:set(x, y, value) end

---Returns whether the cell is within the grid.
---@param x integer
---@param y integer
---@return boolean
function Grid:contains(x, y) end

---Writes one value in every cell of a rectangle, or of the whole grid.
---@param value talus.Scalar
---@param x? integer
---@param y? integer
---@param width? integer
---@param height? integer
function Grid:fill(value, x, y, width, height) end

---Returns the values of a rectangle, or of the whole grid, as one list, row by row.
---@param x? integer
---@param y? integer
---@param width? integer
---@param height? integer
---@return talus.Scalar[]
function Grid:read(x, y, width, height) end

---Writes a list of values into a rectangle, or into the whole grid: one value for each cell, row by row.
---@param values talus.Scalar[]
---@param x? integer
---@param y? integer
---@param width? integer
---@param height? integer
function Grid:write(values, x, y, width, height) end

---Writes a value in each cell of the set. Given a grid of the same size, it copies those cells of that.
---@param cells talus.Cells
---@param value talus.Scalar|talus.Grid
function Grid:fillCells(cells, value) end

---A list of x and y. In the world, a third item names the map.
---@alias talus.Place { [1]: number, [2]: number, [3]: string|integer? }

---@alias talus.Opaque table<talus.Scalar, boolean> By a cell's value.
---@alias talus.Costs table<talus.Scalar, integer> Of entering a cell, by its value. Any other is impassable.
---@alias talus.Shape "circle"|"square"|"diamond"|"cone"|"line"

---@class talus.PathOptions
---@field directions? 4|8 By default 8.
---@field cutCorners? boolean False refuses a diagonal step past an impassable cell.
---@field limit? integer The most that a walk may cost.
---@field avoid? talus.Place[] These are impassable too.
---@field mask? talus.Grid Of the same size. Where it has false is impassable too.

---A set of cells. `#` counts them.
---@class talus.Cells
local Cells = {}

---Returns whether the cell is in the set.
---@param x integer
---@param y integer
---@return boolean
function Cells:contains(x, y) end

---Returns an iterator over the x and y of each cell in the set, row by row.
---@return fun(): x: integer, y: integer
function Cells:cells() end

---@class talus.DistanceMap
local DistanceMap = {}

---Returns the cost of the cheapest walk from a cell to a goal, or nil if no goal can be reached from there.
---@param x integer
---@param y integer
---@return integer?
function DistanceMap:get(x, y) end

---Returns the best neighbour of a cell that is nearer to a goal, or nil. It passes over any that `isFree` refuses.
---@param x integer
---@param y integer
---@param isFree? fun(x: integer, y: integer): any
---@return integer? x
---@return integer? y
function DistanceMap:downhill(x, y, isFree) end

---The neighbour that is farthest from every goal, if that is farther than this cell; or nil.
---@param x integer
---@param y integer
---@param isFree? fun(x: integer, y: integer): any
---@return integer? x
---@return integer? y
function DistanceMap:uphill(x, y, isFree) end

---Returns an iterator over each cell that has a distance, the nearest first.
---@return fun(): x: integer, y: integer, distance: integer
function DistanceMap:cells() end

---@class talus.Program
---@field kind "expression"|"predicate"|"effects"|"rule"
---@field rolls boolean Whether it has a `roll`, a `chance` or a `choose`, and so needs a thunk.
---@field needsActor boolean Whether it has a `ref` of `actor` with no `else`.
---@field needsTarget boolean The same, of `target`.
---@field on? string The event that a rule waits for.
local Program = {}

---The value of an expression or predicate, or the intents of effects or a rule. Nothing is applied.
---@param bindings? table A string bound to `actor` or `target` is an entity's id.
---@param state? table By default, that of the running selector or dispatch.
---@return any
---@overload fun(self: talus.Program, actor?: string, target?: string, state?: table): any
function Program:evaluate(bindings, state) end

---@class talus.Pack
local Pack = {}

---A copy of an entry, with its defaults filled in and its programs compiled; nil if there is none.
---@param section string As `abilities` or `content.abilities`.
---@param id? string Not needed for a single setting.
---@return any
function Pack:find(section, id) end

---Returns a copy of an entry, with its defaults filled in and its programs compiled. An unknown id raises, and the
---error offers the nearest that is known.
---@param section string
---@param id? string
---@return any
function Pack:get(section, id) end

---Returns the ids of a section's entries, in the order that they were written.
---@param section string
---@return string[]
function Pack:ids(section) end

---Returns the ids of a section's entries in which that field is written, in the order that they were written.
---@param section string
---@param field string
---@return string[]
function Pack:idsWith(section, field) end

---Returns the faults that did not stop the pack from loading.
---@return talus.Fault[]
function Pack:warnings() end
