---@meta talus.native
-- The private C module (engine/binding/native.c).

---@class talus.Source A stream of the running store, or a free generator.

---@class talus.Operator
---@field name string
---@field isPredicate boolean
---@field takes "values"|"numbers"|"predicates"|"path"|"places"
---@field least integer
---@field most? integer 0 for one operand with no list around it.
---@field operands string In words.

---@class talus.native
---@field null userdata Stands for JSON's null, where nil would leave a gap.
---@field builtinTypes string[]
---@field storeMethods table<string, function>
---@field isThunk fun(value: any): boolean
---@field markLibrary fun()
---@field watchErrors fun(watcher: fun(err: any))
---@field heapBytes fun(): integer
---Returns a few words that show any value, for the message of an error.
---@field describe fun(value: any): string
---@field nearest fun(name: string, known: string[]): string?
---@field printable fun(text: string): string
---@field quoteJson fun(text: string): string
---@field comesBefore fun(a: any, b: any): boolean
---@field keys fun(plain: table): any[]
---@field listLength fun(list: any, what: string): integer
---@field unmetered fun(fn: function, ...): any
---@field spendOnElements fun(count: integer)
---@field hash fun(store: talus.Store): string
---@field copy fun(value: any): any
---@field next fun(view: any, key?: any): any, any
---@field isStore fun(value: any): boolean
---@field newStore fun(state: table, seed: any, logLimit: any, dispatches: any, steps: any, memory: any, questions: any, content: talus.Pack, names: table): talus.Store
---@field addRoute fun(store: talus.Store, actionType?: string, reducers: any[], thunks: function[])
---@field wire fun(store: talus.Store, settlers: table, onRuleError?: function, before: talus.BeforeHandler, worldLog?: function): talus.Dispatch
---@field setMiddleware fun(store: talus.Store, chain: talus.Dispatch)
---@field makeStrict fun(store: talus.Store, runFunction: function, noteCopy: function)
---@field watchGenerator fun(random: function)
---@field checkRandom fun()
---@field workDone fun(store: talus.Store): integer
---@field versionOfCopied fun(grid: any): number?
---Returns a fresh seed: a whole number below 2^32. A rule can't call it, since the rule could then not be replayed.
---@field newSeed fun(): integer
---@field getListeners fun(store: talus.Store): talus.Listeners
---@field setListeners fun(store: talus.Store, listeners: talus.Listeners)
---@field trace fun(store: talus.Store, list?: any[]): integer
---@field forceDice fun(store: talus.Store, faces: any[])
---@field startMeter fun(store: talus.Store, noName: string, useEvent: string, useField: string)
---@field stopMeter fun(store: talus.Store, more?: talus.Program): table?
---@field forceAnswers fun(store: talus.Store, answers: any[])
---Asks `who` for a decision, and returns one of the options. A policy answers; with none, the dispatch pauses until
---`talus.actions.answer`. With one option nothing is asked, and an empty list raises.
---@field choose fun(who: string, options: any[], details?: { name: string?, data: any }): any
---@field wireQuestions fun(refuse: function, callPolicy: function, paused: table)
---@field policies fun(store: talus.Store): talus.Policies?
---@field policySource fun(): talus.Source
---@field pending fun(store: talus.Store, wantsAction?: boolean): talus.Question?, talus.Dispatchable
---@field checkPause fun(store: talus.Store, pause: table)
---@field reopen fun(store: talus.Store, pause: table, answer: talus.Action)
---@field isReplaying fun(store: talus.Store): boolean
---@field saveFormat fun(store: talus.Store): integer
---@field checkpoint fun(store: talus.Store)
---@field startTrial fun(store: talus.Store, seed: integer|string, trial: integer)
---@field takeSeeds fun(store: talus.Store): string?, string?
---@field weight fun(store: talus.Store): integer
---@field logWriter fun(template: string, names: string[], options: table?, byDispatch: function): function
---@field messageCount fun(store: talus.Store): integer
---@field peekMessage fun(store: talus.Store, seq: integer): template: string?, audience: talus.Audience?, run: integer
---@field readMessage fun(store: talus.Store, seq: integer, template?: string): talus.Message
---@field stream fun(name?: string): talus.Source
---@field generator fun(seed: integer|string): talus.Source
---@field int fun(source: talus.Source, low: integer, high: integer): integer
---@field chance fun(source: talus.Source, probability: number): boolean
---@field pick fun(source: talus.Source, list: any, longest: integer): any
---@field weighted fun(source: talus.Source, weights: number[]): integer
---@field cup fun(source: talus.Source, notation: string): talus.Cup
---@field decodeJson fun(text: string): any, talus.Fault[]?
---@field encodeJson fun(value: any, indent: any): string
---@field newDialect fun(declaration: table, functions: table<string, function>): userdata
---@field loadPack fun(dialect: userdata, files: table[]): talus.Pack?, talus.Fault[]
---@field compile fun(dialect: userdata, kind: string, node: any, parts?: talus.Program[]): talus.Program?, talus.Fault[]
---@field declarationOf fun(packOrProgram: any): table
---@field sourceOf fun(program: talus.Program): any
---@field originsOf fun(pack: talus.Pack, section: string, id: string): { path: string, file: string, id: string }[]
---@field packOf fun(program: talus.Program): talus.Pack?
---@field operators fun(): talus.Operator[]
---@field takeNotes fun(store: talus.Store, starts?: boolean): any[][]?
---@field storeOf fun(dispatch: talus.Dispatch): talus.Store
---@field addFault fun(pack: talus.Pack, path: string, message: string, isWarning?: boolean)
---Returns whether a value is a pack.
---@field isPack fun(value: any): boolean
---@field isProgram fun(value: any): boolean
---@field contentOf fun(state: any): talus.Pack
---@field stats fun(state: any, id: string): talus.Stats?
---@field at fun(state: table, where: talus.Where): string[]
---@field within fun(state: table, where: talus.Where, radius: number): string[]
---@field visibleFrom fun(state: table, where: talus.Where, radius: number): string[]
---@field obstacleAt fun(state: table, where: talus.Where, mover?: string): reason: string?, id: string?
---@field terrainAt fun(state: table, where: talus.Where): string?
---@field with fun(state: table, names: string[]): string[]
---@field announce fun(store: talus.Store, cause: string)
---@field undoOrRedo fun(store: talus.Store, direction: "undo"|"redo"): boolean
---@field history fun(store: talus.Store, limit?: any): integer, integer
---@field checkAtRest fun(store: any, method: string, onlyLooks?: boolean)
---@field copyDiceAndLog fun(fork: talus.Store, original: talus.Store)
---@field setQuiet fun(store: talus.Store, isQuiet: boolean)
---@field configOf fun(store: talus.Store, config?: talus.StoreConfig): talus.StoreConfig
---@field save fun(store: talus.Store, header: table): string
---@field encodeTagged fun(value: any, name: string): string
---@field decodeTagged fun(text: string): any, any, string?
---@field checksum fun(save: table): string
---@field inspectSave fun(store: talus.Store, save: table, slices: table, pack: talus.Pack): table<string, true>
---@field restore fun(store: talus.Store, save: table, hasOtherPack: boolean, isOwn?: boolean)
---@field setPack fun(store: talus.Store, pack: talus.Pack)
---@field fingerprint fun(pack: talus.Pack): string
---@field setRecorder fun(store: talus.Store, recorder?: function)
---@field isRecording fun(store: talus.Store): boolean
---@field preview fun(store: talus.Store, script: table, seed?: integer|string): ...
---@field askingStore fun(): talus.Store?
---@field isInPlayout fun(store: talus.Store): boolean
---@field search fun(store: talus.Store, script: table, sides: table, iterations: number, rounds: number, imagine: any, bot: integer): integer
---@field newSolution fun(tolerance: number, maxStates: number, keepsQuestions?: boolean): userdata
---@field solve fun(store: talus.Store, script: table, sides: table, solution: userdata, repeats: boolean, action?: string, mayHoldOwn?: boolean): integer
---@field position fun(solution: userdata, position: integer): number, integer, integer
---@field optionValue fun(solution: userdata, position: integer, option: integer): number
---@field solutionSize fun(solution: userdata): integer, integer
---@field takenOptions fun(solution: userdata, position: integer): { who: string, name: string?, options: any[], taken: table<integer, number>? }[]
---@field survey fun(store: talus.Store, script: table, repeats: boolean, tolerance: number, maxRuns: number): ...
---@field cupMethods table
---@field cupSource fun(cup: talus.Cup): talus.Source, string?
---@field doubledNotation fun(cup: talus.Cup): string
---@field plainDice fun(cup: talus.Cup, variables: table?, mostSides: integer): integer, integer[], integer, integer
---@field mayRoll fun(): boolean, boolean
---@field isolate fun(fn: function, ...): ...
---@field storable fun(value: any, name: string): any, string
---@field startMerge fun(source: talus.Source): string?, number?, number
---@field endMerge fun(source: talus.Source, path: string?, result: string)
---@field listed fun(source: talus.Source, key: string, p: number[], residual: number, isOnAnyStream?: boolean): integer
---@field enumerate fun(next: function, run: function, count: function)
---@field runningStore fun(): talus.Store?
local native = {}

---Makes a thunk with a type, by which errors, middleware, reactions and specs know it. When it is dispatched,
---`fn(dispatch, getState, ...)` runs.
---@param actionType string
---@param fn fun(dispatch: talus.Dispatch, getState: talus.GetState, ...): ...
---@param ... any Up to eight arguments, which save making a closure.
---@return talus.Thunk
function native.thunk(actionType, fn, ...) end

---@generic F: function
---@param fn F
---@param keep? integer
---@return F
function native.createSelector(fn, keep) end

---Calls `fn(...)` and returns its results. While it runs, rolling, writing and dispatching raise.
---@param fn function
---@param ... any
---@return any ...
function native.observe(fn, ...) end

---Makes a free-standing grid, which is copied when it is put in the state.
---@param width integer
---@param height integer
---@param fill? talus.Scalar By default 0.
---@return talus.Grid
function native.grid(width, height, fill) end

---Returns the set of cells that can be seen from a cell, by symmetric shadowcasting.
---@param grid talus.Grid
---@param x integer
---@param y integer
---@param radius? integer Nil for no limit.
---@param opaque talus.Opaque
---@return talus.Cells
function native.sight(grid, x, y, radius, opaque) end

---Returns whether the cell `to` can be seen from the cell `from`, as `sight` would find.
---@param grid talus.Grid
---@param from talus.Place
---@param to talus.Place
---@param radius? integer Nil for no limit.
---@param opaque talus.Opaque
---@return boolean
function native.canSee(grid, from, to, radius, opaque) end

---Returns the cells of a straight line, after `from` and up to `to`. It takes no notice of walls.
---@param grid talus.Grid
---@param from talus.Place
---@param to talus.Place
---@return talus.Place[]
function native.line(grid, from, to) end

---Returns the set of cells in a shape; with `opaque`, only those that the origin sees. A cone or a line needs `facing`.
---@param grid talus.Grid
---@param shape talus.Shape
---@param origin talus.Place
---@param radius? integer Nil for no limit.
---@param options? { facing: talus.Place?, opaque: talus.Opaque? }
---@return talus.Cells
function native.area(grid, shape, origin, radius, options) end

---Returns a distance map: the cost of the cheapest walk from each cell to any of the goals.
---@param grid talus.Grid
---@param goals talus.Place[]
---@param costs talus.Costs
---@param options? talus.PathOptions
---@return talus.DistanceMap
function native.distances(grid, goals, costs, options) end

---Returns the cells of a cheapest path, after `from` and up to `to`, and its cost; or nil if there is no path.
---@param grid talus.Grid
---@param from talus.Place
---@param to talus.Place
---@param costs talus.Costs
---@param options? talus.PathOptions
---@return talus.Place[]? cells
---@return integer? cost
function native.path(grid, from, to, costs, options) end

---Returns a grid that numbers the connected regions from 1, with 0 for an impassable cell; and the regions' sizes.
---@param grid talus.Grid
---@param costs talus.Costs
---@param options? talus.PathOptions Without `limit`.
---@return talus.Grid numbers
---@return integer[] sizes
function native.regions(grid, costs, options) end

---Returns whether a value is a view of a store's state.
---@param value any
---@return boolean
function native.isView(value) end

---Returns whether a value is a grid.
---@param value any
---@return boolean
function native.isGrid(value) end

---Returns whether a value is an error of Talus's form, such as `talus.raise` raises.
---@param value any
---@return boolean
function native.isError(value) end

---Raises an error of the same form as Talus's own.
---@param code string
---@param message string
---@param path? string
function native.raise(code, message, path) end

---Counts work done in Lua against the step limit of the running dispatch or selector.
---@param steps integer
function native.spend(steps) end

---Returns the shortest decimal that reads back as the number. It is the same text on every Lua and in every locale.
---@param number number
---@return string
function native.formatNumber(number) end

---The short decimal that a sum is within a rounding error of; or else the sum.
---@param sum number
---@param scale number The sum of its terms' sizes.
---@return number
function native.snapSum(sum, scale) end

---The sum of a list's numbers, from first to last. An item that is a table gives its `field`.
---@param list any[]
---@param field? string
---@param name? string What errors call the list.
---@return number
function native.sum(list, field, name) end

---@param view table
---@param ... string|integer
---@return table
function native.pluck(view, ...) end

---Returns the template with each `{{name}}` filled from `data`, as the log does it.
---@param template string
---@param data? table
---@return string
function native.render(template, data) end

return native
