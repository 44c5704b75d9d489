// Checking what Lua passes to the functions of `talus.space`. Each raises if it is wrong.
#ifndef TALUS_BINDING_SPACE_ARGUMENTS_H
#define TALUS_BINDING_SPACE_ARGUMENTS_H

#include "binding/values/arguments.h"
#include "space/distances.h"

// What making one list { x, y } costs.
enum { TALUS_STEPS_PER_PLACE = 3 };

// The grid is held (runtime/held.h), and a running selector depends on it.
const talus_grid *talus_lua_check_grid(lua_State *L, int index, const char *what);

// An x and a y, side by side.
void talus_lua_check_coordinates(lua_State *L, int index, int64_t *x, int64_t *y);

// The whole numbers of a place, which is a list or a view.
void talus_lua_check_pair(lua_State *L, int index, const char *what, int64_t *x, int64_t *y);

// As the two above, but the point must be in the box.
talus_point talus_lua_check_point(lua_State *L, int index, talus_box box);
talus_point talus_lua_check_place(lua_State *L, int index, talus_box box, const char *what);

// A list of places. The points are in a userdata, which is pushed.
const talus_point *talus_lua_check_places(lua_State *L, int index, talus_box box, const char *what,
                                          size_t *count);

// Nil, or one that is longer than any grid, gives TALUS_LONGEST_RADIUS.
int32_t talus_lua_check_radius(lua_State *L, int index);

// A whole number that is not negative. Nil and math.huge give `most`, and so does any larger one.
int64_t talus_lua_check_limit(lua_State *L, int index, const char *what, int64_t most);

// Their tables are held.
talus_legend talus_lua_check_opaque(lua_State *L, int index);
talus_legend talus_lua_check_costs(lua_State *L, int index);

// The last argument is a table of options, or nil. Leaves above it the option of each name, up to a
// NULL.
void talus_lua_push_options(lua_State *L, int index, const char *const *names);

void talus_lua_push_place(lua_State *L, talus_point at);

#endif
