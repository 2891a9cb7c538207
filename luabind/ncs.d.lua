---@meta ncs
-- Definitions of the ncs module for the Lua language server (LuaLS).

---A whole number that is never issued twice.
---@alias ncs.Entity integer

---Call it to make a value: `Position{ x = 1 }`.
---@class ncs.Component
---@overload fun(fields?: table<string, any>): ncs.Value

---A component with the fields that were given.
---@class ncs.Value

---@class ncs.Prefab
---@class ncs.Optional
---@class ncs.FieldType

---Reads and writes one entity's component.
---@class ncs.View
---@field [string] any

---An event, or the last values of a removed component. Read-only.
---@class ncs.Record
---@field [string] any

---@alias ncs.Spawnable ncs.Component|ncs.Value|ncs.Prefab
---@alias ncs.Components ncs.Component|ncs.Component[]
---@alias ncs.Fields table<string, number|boolean|string|table|ncs.FieldType>

---@class ncs
---@field dt number The fixed step, in seconds.
---@field tick integer 0 in the first startup, 1 in the first tick.
---@field time number `tick * dt`.
---@field host table<string, function> The functions of a Go program that embeds the script.
ncs = {}

-- Components

---@class ncs.ComponentOptions
---@field storage? "table"|"sparse" Sparse suits what comes and goes often.
---@field renamed? table<string, string> `{ new_field = "old_field" }` keeps live data.

---Declares a component. Without fields it is a tag.
---@param name string
---@param fields? ncs.Fields Each field's default, which also sets its type.
---@param options? ncs.ComponentOptions
---@return ncs.Component
function ncs.component(name, fields, options) end

---A 32-bit float field. Each write rounds to nearest.
---@param default? number
---@return ncs.FieldType
function ncs.f32(default) end

---A field of whole numbers from -2147483648 to 2147483647.
---@param default? integer
---@return ncs.FieldType
function ncs.i32(default) end

---A field of whole numbers from 0 to 255.
---@param default? integer
---@return ncs.FieldType
function ncs.u8(default) end

---A field that holds one of these strings. The first is the default.
---@param ... string
---@return ncs.FieldType
function ncs.enum(...) end

---A field that holds an entity, and reads as nil once that is despawned.
---@param options? { cascade?: boolean } With cascade, the holder is despawned too.
---@return ncs.FieldType
function ncs.ref(options) end

---Bundles values. A later one overrides an earlier one, field by field.
---@param ... ncs.Spawnable
---@return ncs.Prefab
function ncs.prefab(...) end

---Copies the fields into a plain table.
---@param view ncs.View|ncs.Record
---@return table<string, any>
function ncs.fields(view) end

-- Entities

---Makes an entity. In a pass it is alive once the pass ends.
---@param ... ncs.Spawnable
---@return ncs.Entity
function ncs.spawn(...) end

---Makes n entities. The function gets a view for each value that is not a prefab.
---@param n integer
---@param values ncs.Spawnable|ncs.Spawnable[]
---@param fn? fun(e: ncs.Entity, i: integer, ...: ncs.View) Not allowed inside a pass.
function ncs.spawn_many(n, values, fn) end

---Removes an entity from every component and arena.
---@param e ncs.Entity
---@return boolean? done Nothing inside a pass.
function ncs.despawn(e) end

---Adds components, or overwrites the given fields of those that are there.
---@param e ncs.Entity
---@param ... ncs.Spawnable
---@return boolean? done Nothing inside a pass.
function ncs.add(e, ...) end

---@param e ncs.Entity
---@param ... ncs.Component
---@return boolean? done Nothing inside a pass.
function ncs.remove(e, ...) end

---@param e ncs.Entity?
---@param component ncs.Component
---@return ncs.View?
function ncs.get(e, component) end

---@param e ncs.Entity?
---@param component ncs.Component
---@return boolean
function ncs.has(e, component) end

---@param e ncs.Entity?
---@return boolean
function ncs.alive(e) end

---The entities whose ref field holds e, ascending.
---@param e ncs.Entity
---@param component ncs.Component
---@param field string
---@return ncs.Entity[]
function ncs.referrers(e, component, field) end

---The number of live entities.
---@return integer
function ncs.count() end

-- Systems and queries

---@class ncs.FilterSpec
---@field [integer] ncs.Component|ncs.Optional Passed as views, after the entity.
---@field with? ncs.Components All of these.
---@field without? ncs.Components None of these.
---@field any? ncs.Components At least one of these.

---@class ncs.QuerySpec: ncs.FilterSpec
---@field added? ncs.Components All added since the last run.
---@field changed? ncs.Components All added or assigned to since the last run.
---@field changed_any? ncs.Components At least one added or assigned to since the last run.
---@field arena? ncs.Arena Only its members, in its order.
---@field sample? integer So many distinct matches, at random.
---@field shuffle? boolean Visit in a new random order at each run.

---@class ncs.SystemSpec: ncs.QuerySpec
---@field event? ncs.Event `fn(event)` for each event, instead of a query.
---@field removed? ncs.Component `fn(e, old, despawned)` for each loss, instead of a query.
---@field before? string|string[]
---@field after? string|string[]
---@field every? integer Run on ticks where `tick % every == offset`.
---@field offset? integer
---@field when? fun(): any When due, run only if this is true.
---@field compiled? boolean Make it an error if the function cannot be compiled.

---Declares a function that runs once a tick, or once for each match.
---@param name string
---@param spec ncs.SystemSpec
---@param fn fun(...: any)
---@overload fun(name: string, fn: fun())
function ncs.system(name, spec, fn) end

---In a spec: passed as a view or nil.
---@param component ncs.Component
---@return ncs.Optional
function ncs.optional(component) end

---@class ncs.Query
local Query = {}

---@param spec ncs.QuerySpec
---@return ncs.Query
function ncs.query(spec) end

---Runs a pass, compiled like a system.
---@param fn fun(e: ncs.Entity, ...: ncs.View)
function Query:each(fn) end

---Visits those that matched at the start and still do. It starts no pass.
---@return fun(): ncs.Entity, ncs.View, ncs.View, ncs.View, ncs.View
function Query:iter() end

---@return ncs.Entity? e
---@return ncs.View ...
function Query:first() end

---@return integer
function Query:count() end

---@class ncs.TaskSpec
---@field before? string|string[] Systems and tasks that run after it.
---@field after? string|string[] Systems and tasks that run before it.
---@field when? (fun(): any)|false While it is false, the task's clock stands still.

---@class ncs.Task
local Task = {}

---Declares a function that waits, and goes on after a reload, a load or a rewind.
---@param name string
---@param spec ncs.TaskSpec
---@param fn function
---@return ncs.Task
---@overload fun(name: string, fn: function): ncs.Task
function ncs.task(name, spec, fn) end

---Waits, for one turn at least. It stands in a task's own function.
---@param seconds? number
---@param label? string A literal, by which a run finds its place after an edit.
function ncs.wait(seconds, label) end

---Begins a run of `fn(...)` at the task's next turn.
---@param ... any
function Task:start(...) end

---Begins a run of `fn(e, ...)` that ends when `e` is despawned, in place of the one that `e` had.
---@param e ncs.Entity
---@param ... any
function Task:start_for(e, ...) end

---Ends every run, or that of `e`.
---@param e? ncs.Entity
function Task:stop(e) end

---The number of runs that have not ended.
---@return integer
function Task:count() end

---Runs this task's function inside the caller's run, waits and all. It stands in a task's own function.
---@param ... any
---@return any ...
function Task:await(...) end

---Declares a function that runs once in a world's life.
---@param name string
---@param fn fun()
function ncs.startup(name, fn) end

---Declares a function that runs when the run ends normally or on Ctrl-C.
---@param name string
---@param fn fun()
function ncs.shutdown(name, fn) end

---Ends the run after this tick.
---@param exit_code? integer
function ncs.stop(exit_code) end

-- Events, resources, parameters

---@class ncs.Event
local Event = {}

---@param name string
---@param fields? ncs.Fields
---@return ncs.Event
function ncs.event(name, fields) end

---@param fields? table<string, any>
---@param options? { delay?: integer } Emit at the start of tick `ncs.tick + delay`.
function Event:emit(fields, options) end

---Declares a table of plain data and objects that survives reloads and is saved in snapshots.
---@generic T: table
---@param name string
---@param defaults? T
---@return T
function ncs.resource(name, defaults) end

---The default, unless the config or `-p name=value` sets it.
---@generic T: number|boolean|string
---@param name string
---@param default T
---@return T
function ncs.param(name, default) end

-- Arenas

---@class ncs.Tuning
---@field hot_capacity? integer Size of the packed tier; 0 means none. Default 100000.
---@field warm_capacity? integer A second packed tier. Default 0.
---@field enable_fallback? boolean Overflow goes to a bitset. Default true.
---@field enable_reverse_lookup? boolean O(1) mark_inactive. Default true.
---@field sorted? boolean Iterate in ascending entity order. Default false.
---@field clustered? boolean Keep the members' rows together, so passes run in place, in no stated order. Default false.
---@field migrate? boolean A sweep moves overflow back. Default true.
---@field sweep? "tick"|"manual"|number Or a share of tombstones. Default "tick".

---@class ncs.ArenaOptions: ncs.Tuning
---@field profile? string
---@field requires? ncs.Component Members leave when they lose it.

---@class ncs.ArenaStats
---@field count integer
---@field hot integer
---@field warm integer
---@field fallback integer
---@field tombstones integer
---@field peak integer
---@field overflows integer
---@field rejected integer
---@field bytes integer
---@field in_place integer Members that lie in a cluster.

---Declares settings that arenas can share.
---@param name string
---@param keys ncs.Tuning
---@return string name
function ncs.profile(name, keys) end

---@class ncs.Arena
local Arena = {}

---Declares a set of active entities.
---@param name string
---@param options? ncs.ArenaOptions
---@return ncs.Arena
function ncs.arena(name, options) end

---@param e ncs.Entity
---@return boolean? member Nothing inside a pass.
function Arena:register_active(e) end

---@param e ncs.Entity
---@return boolean? left Nothing inside a pass.
function Arena:mark_inactive(e) end

---@param list ncs.Entity[]
---@return integer? joined Nothing inside a pass.
function Arena:register_active_batch(list) end

---@param list ncs.Entity[]
---@return integer? left Nothing inside a pass.
function Arena:mark_inactive_batch(list) end

---Reclaims the slots of those that left.
function Arena:sweep_inactive() end

function Arena:clear() end

---@param e ncs.Entity?
---@return boolean
function Arena:contains(e) end

---@return integer
function Arena:count() end

---Visits those that were members at the start and still are.
---@return fun(): ncs.Entity
function Arena:iter() end

---@return ncs.ArenaStats
function Arena:stats() end

-- Grids and neighbours

---Cells count from 0, and coordinates are floored.
---@class ncs.Grid
---@field width integer
---@field height integer
local Grid = {}

---Give one of file, rows, and width with height.
---@class ncs.GridSource
---@field file? string A Moving AI .map, rows of text, or a Tiled .tmx or .tmj.
---@field rows? string[]|string
---@field width? integer
---@field height? integer
---@field costs? table<string, number> These characters are walkable, at that cost. Others cost 1.
---@field walls? string|string[] The layers of a Tiled map whose tiles are walls.

---@param name string
---@param source ncs.GridSource
---@return ncs.Grid
function ncs.grid(name, source) end

---@param x number
---@param y number
---@return boolean
function Grid:walkable(x, y) end

---Queued inside a pass.
---@param x number
---@param y number
---@param walkable boolean
function Grid:set_walkable(x, y, walkable) end

---The map's character, or nil outside the grid.
---@param x number
---@param y number
---@return string?
function Grid:char(x, y) end

---The cost of a cheapest path, or nil if there is no way.
---@param x number
---@param y number
---@param gx number
---@param gy number
---@return number?
function Grid:distance(x, y, gx, gy) end

---A cheapest path with both ends, or nil if there is no way.
---@param x number
---@param y number
---@param gx number
---@param gy number
---@return { x: integer, y: integer }[]? cells
---@return number distance
function Grid:path(x, y, gx, gy) end

---The next step of a cheapest path: 0, 0 at the goal, nil if there is no way.
---@param x number
---@param y number
---@param gx number
---@param gy number
---@return integer? dx
---@return integer dy
function Grid:direction(x, y, gx, gy) end

---What it costs to cross a cell, or nil for a wall.
---@param x number
---@param y number
---@return number?
function Grid:cost(x, y) end

---Queued inside a pass. A wall stays a wall.
---@param x number
---@param y number
---@param cost number Above 0, and at most 1e9.
function Grid:set_cost(x, y, cost) end

---Whether no wall stands between the centres of two cells. The end cells never block.
---@param x number
---@param y number
---@param x2 number
---@param y2 number
---@return boolean
function Grid:sees(x, y, x2, y2) end

---The nearest walkable cell, or nil if there is none.
---@param x number
---@param y number
---@return integer? x
---@return integer y
function Grid:nearest_walkable(x, y) end

---@alias ncs.TiledProperties table<string, any>

---@class ncs.TiledTile
---@field class string
---@field properties ncs.TiledProperties

---@class ncs.TiledObject
---@field id integer
---@field name string
---@field class string
---@field properties ncs.TiledProperties
---@field x number The left edge, in cells.
---@field y number The top edge, in cells.
---@field width number
---@field height number
---@field rotation number Degrees, clockwise.
---@field gid? integer The tile of a tile object.
---@field points? { x: number, y: number }[] The corners of a polygon or polyline, in the map's cells.

---@class ncs.TiledLayer
---@field tiles? integer[] The gid of cell x, y is at y * width + x + 1. 0 is no tile.
---@field objects? ncs.TiledObject[]
---@field properties ncs.TiledProperties

---@class ncs.TiledMap
---@field width integer
---@field height integer
---@field tile_width integer
---@field tile_height integer
---@field tiles table<integer, ncs.TiledTile> By gid.
---@field layers table<string, ncs.TiledLayer>
---@field properties ncs.TiledProperties

---Reads an orthogonal, finite .tmx or .tmj map as plain data.
---@param path string
---@return ncs.TiledMap
function ncs.tiled(path) end

---@class ncs.CellsSpec
---@field width? integer
---@field height? integer
---@field grid? ncs.Grid Stands for width and height.
---@field default? number|boolean|ncs.FieldType Declares the type too. Default 0.
---@field wrap? boolean Join opposite edges.

---One value for each cell. Cells count from 0, and coordinates are floored.
---@class ncs.Cells
---@field width integer
---@field height integer
local Cells = {}

---@param name string
---@param spec ncs.CellsSpec
---@return ncs.Cells
function ncs.cells(name, spec) end

---The cell's value, or nil outside.
---@param x number
---@param y number
---@return any
function Cells:get(x, y) end

---Happens at once, in a pass too. An error outside.
---@param x number
---@param y number
---@param value number|boolean|string|nil
function Cells:set(x, y, value) end

---Happens at once, in a pass too. An error outside.
---@param x number
---@param y number
---@param amount number
function Cells:add(x, y, amount) end

---@param value number|boolean|string|nil
function Cells:fill(value) end

---@class ncs.SpaceSpec: ncs.FilterSpec
---@field wrap? number[]|{ width: number, height: number } The width and height of a torus.
---@field cell? number Best near the usual radius. Default 8.

---@class ncs.Space
local Space = {}

---Declares an index of entities by the x and y of the first component.
---@param name string
---@param spec ncs.SpaceSpec
---@return ncs.Space
function ncs.space(name, spec) end

---Visits each member within the radius: the entity, its offset, then the further views.
---@param x number
---@param y number
---@param radius number
---@return fun(): ncs.Entity, number, number, ncs.View, ncs.View, ncs.View
function Space:near(x, y, radius) end

---@param x number
---@param y number
---@param radius number
---@param except? ncs.Entity
---@return ncs.Entity? e
---@return number distance
function Space:nearest(x, y, radius, except) end

---@param x number
---@param y number
---@param radius number
---@return integer
function Space:count(x, y, radius) end

-- Seeing and playing

---@alias ncs.FieldOf { [1]: ncs.Component, [2]: string }

---@class ncs.DrawSpec: ncs.QuerySpec
---@field color? string|ncs.FieldOf `"#4af"`, a CSS name, or `{ Component, "field" }`. It tints an image.
---@field size? number|ncs.FieldOf The width in world units, or the height of a label. Default 1.
---@field shape? "dot"|"square"|"triangle"|"diamond"|"ring"|"cross"
---@field image? string|ncs.FieldOf The file of a sprite, such as `"hero.png"`.
---@field frame_size? [integer, integer] Cuts the image into frames of so many pixels.
---@field frame? integer|ncs.FieldOf Counts from 1, row by row. A field starts again after the last.
---@field angle? number|ncs.FieldOf Radians, clockwise.
---@field flip? boolean|ncs.FieldOf Mirrors left to right.
---@field text? string|number|ncs.FieldOf A label.
---@field grid? ncs.Grid Draw this grid instead of entities.
---@field cells? ncs.Cells Draw these cells instead of entities.
---@field range? [number, number] The cells' values at the two ends of the colours.
---@field tiled? string Draw this Tiled map instead of entities.
---@field layer? string|string[] The map's tile layers to draw. Default: all that are visible.

---Declares a layer of the picture, above those declared before it.
---@param name string
---@param spec ncs.DrawSpec
function ncs.draw(name, spec) end

---Sets what the player sees, until the next call: a view of 16:9 with its centre at x, y.
---@param x number
---@param y number
---@param width number In world units.
function ncs.camera(x, y, width) end

---@class ncs.TextOptions
---@field size? number A share of the view's height. Default 0.05.
---@field color? string Default white.
---@field align? "left"|"center"|"right" Which part of each line is at x. Default left.

---Writes over the world, for this tick. Positions run from 0 to 1 across the view, from the top left.
---@param x number
---@param y number The top of the first line.
---@param text string|number
---@param options? ncs.TextOptions
function ncs.text(x, y, text, options) end

---Fills a rectangle over the world, for this tick. Lengths are shares of the view, from the top left.
---@param x number
---@param y number
---@param width number
---@param height number
---@param color string
function ncs.box(x, y, width, height, color) end

---@class ncs.SoundOptions
---@field volume? number From 0 to 1. Default 1.
---@field loop? boolean Repeat until `ncs.silence`. Asking again only sets the volume.

---Plays a WAV or Ogg Vorbis file. Nothing happens without a player.
---@param path string
---@param options? ncs.SoundOptions
function ncs.sound(path, options) end

---Stops the sounds of one file, or all of them.
---@param path? string
function ncs.silence(path) end

---Whether the Go host offers `ncs.host[name]`.
---@param name string
---@return boolean
function ncs.hosted(name) end

---Adds this tick's point to a chart in the inspector.
---@param name string
---@param value number
function ncs.plot(name, value) end

---A letter, a digit, a punctuation mark, "f1" to "f12", or one of these.
---@alias ncs.Key string|"left"|"right"|"up"|"down"|"space"|"enter"|"escape"|"tab"|"backspace"|"shift"|"ctrl"|"alt"|"mouse1"|"mouse2"|"mouse3"

---The player's keys and mouse, fixed for the length of a tick.
ncs.input = {}

---Whether the key is held.
---@param key ncs.Key
---@return boolean
function ncs.input.down(key) end

---Whether the key has gone down since the last tick.
---@param key ncs.Key
---@return boolean
function ncs.input.pressed(key) end

---Where the mouse is in the world.
---@return number x
---@return number y
function ncs.input.mouse() end

---In a test: holds a key from the next tick on.
---@param key ncs.Key
function ncs.input.hold(key) end

---In a test: lets go of a key.
---@param key ncs.Key
function ncs.input.release(key) end

---In a test: moves the mouse.
---@param x number
---@param y number
function ncs.input.point(x, y) end

-- Tests and tools

---Declares a case for `ncsrun test`. It runs in a new, empty world.
---@param name string
---@param fn fun()
function ncs.test(name, fn) end

---In a test: runs the startups.
function ncs.start() end

---In a test: runs ticks.
---@param n? integer Default 1.
function ncs.step(n) end

---A digest of the whole world.
---@return string
function ncs.hash() end

---@class ncs.SystemReport
---@field name string
---@field mode "vector"|"serial"|"interpreted"|"native"
---@field runs integer
---@field visits integer
---@field side_exits integer
---@field total_ns integer
---@field interpreted_ns integer The part of `total_ns` spent in the interpreter.
---@field p50_ns integer
---@field suspended? boolean

---@class ncs.ArenaReport: ncs.ArenaStats
---@field name string
---@field config ncs.Tuning

---@class ncs.Report
---@field format integer
---@field ticks integer
---@field entities integer
---@field hash string Reads the whole world.
---@field seed integer
---@field params table<string, number|boolean|string>
---@field plots table<string, number> The last value of each series.
---@field archetypes integer
---@field archetype_moves integer
---@field simd "avx2"|"neon"|"none"
---@field fallback? string Which machine code cannot be used here, and why.
---@field threads integer
---@field tick_ns { p50: integer, p99: integer, max: integer, total: integer }
---@field systems ncs.SystemReport[]
---@field startups ncs.SystemReport[]
---@field arenas ncs.ArenaReport[]

---The run report.
---@return ncs.Report
function ncs.stats() end

---The text of a file in the script's folder or a `--path` folder.
---@param path string
---@return string
function ncs.read(path) end

---A `.json`, `.yaml`, `.csv` or `.tsv` file as plain data. A sheet is a list of rows, keyed by its header.
---@param path string
---@return any
function ncs.data(path) end

---Saves the world when this tick ends, as `saves/SLOT.ncs`.
---@param slot string
function ncs.save(slot) end

---Replaces the world with a saved one when this tick ends.
---@param slot string
function ncs.load(slot) end

---Starts again from an empty world when this tick ends.
function ncs.restart() end

---The names of the saved slots, ascending.
---@return string[]
function ncs.saves() end

return ncs
