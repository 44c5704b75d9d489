#include "binding/space/arguments.h"

#include <inttypes.h>
#include <math.h>

#include "binding/runtime/held.h"
#include "binding/values/export.h"
#include "binding/values/strings.h"
#include "binding/values/view.h"
#include "core/guess.h"

const talus_grid *talus_lua_check_grid(lua_State *L, int index, const char *what) {
  const talus_view *view = talus_lua_test(L, index, &talus_grid_view_class);
  if (!view)
    talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, what,
                     "a grid, as from talus.grid or talus.space.parse");
  talus_lua_hold(L, view->runtime, talus_retain(talus_node_value(view->node)));
  talus_lua_note_version(view->runtime, view->node);
  return (talus_grid *)view->node;
}

static talus_point check_within(lua_State *L, int64_t x, int64_t y, talus_box box) {
  if (talus_box_contains(box, x, y)) return (talus_point){(int32_t)x, (int32_t)y};
  talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                 "%" PRId64 ", %" PRId64
                 " is outside this grid, whose cells go from %d, %d to %d, %d",
                 x, y, box.first.x, box.first.y, box.last.x, box.last.y);
}

void talus_lua_check_coordinates(lua_State *L, int index, int64_t *x, int64_t *y) {
  if (!talus_lua_to_whole(L, index, x))
    talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, "x", "a whole number");
  if (!talus_lua_to_whole(L, index + 1, y))
    talus_lua_refuse(L, index + 1, TALUS_INVALID_ARGUMENT, "y", "a whole number");
}

talus_point talus_lua_check_point(lua_State *L, int index, talus_box box) {
  int64_t x, y;
  talus_lua_check_coordinates(L, index, &x, &y);
  return check_within(L, x, y, box);
}

static bool is_table(lua_State *L, int index) {
  return lua_istable(L, index) || talus_lua_test(L, index, &talus_table_view_class);
}

void talus_lua_check_pair(lua_State *L, int index, const char *what, int64_t *x, int64_t *y) {
  index = lua_absindex(L, index);
  if (!is_table(L, index))
    talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, what, "a list { x, y }");
  lua_geti(L, index, 1);
  lua_geti(L, index, 2);
  if (!talus_lua_to_whole(L, -2, x) || !talus_lua_to_whole(L, -1, y)) {
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                   "%s must be a list of two whole numbers, such as { 3, 4 }, not { %s, %s }", what,
                   talus_lua_describe(L, -2).text, talus_lua_describe(L, -1).text);
  }
  lua_pop(L, 2);
}

talus_point talus_lua_check_place(lua_State *L, int index, talus_box box, const char *what) {
  int64_t x, y;
  talus_lua_check_pair(L, index, what, &x, &y);
  return check_within(L, x, y, box);
}

const talus_point *talus_lua_check_places(lua_State *L, int index, talus_box box, const char *what,
                                          size_t *count) {
  if (!is_table(L, index))
    talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, what, "a list such as { { 3, 4 } }");
  talus_node *node = talus_lua_to_node(L, index);
  if (node) talus_lua_note_version(talus_lua_runtime(L), node);
  *count = node ? talus_table_length((talus_table *)node) : lua_rawlen(L, index);
  talus_lua_spend(L, talus_lua_runtime(L), *count);
  talus_point *points = talus_lua_new_userdata(L, *count * sizeof *points, false);
  for (size_t i = 0; i < *count; i++) {
    lua_geti(L, index, (lua_Integer)i + 1);
    if (!is_table(L, -1))
      talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                     "%s must be a list of places, even of one, such as { { 3, 4 } }", what);
    points[i] = talus_lua_check_place(L, -1, box, "a place");
    lua_pop(L, 1);
  }
  return points;
}

int64_t talus_lua_check_limit(lua_State *L, int index, const char *what, int64_t most) {
  if (lua_isnoneornil(L, index)) return most;
  const double limit = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : -1;
  if (limit >= 0 && limit == floor(limit)) return limit < (double)most ? (int64_t)limit : most;
  talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, what, "a whole number of 0 or more");
}

int32_t talus_lua_check_radius(lua_State *L, int index) {
  return (int32_t)talus_lua_check_limit(L, index, "the radius", TALUS_LONGEST_RADIUS);
}

typedef struct {
  const char *name, *wanted, *each;
  bool (*read)(lua_State *L, uint32_t *meaning); // Of the value on top. False if it is wrong.
} legend_kind;

static bool read_opacity(lua_State *L, uint32_t *meaning) {
  *meaning = (uint32_t)lua_toboolean(L, -1);
  return lua_isboolean(L, -1);
}

static bool read_cost(lua_State *L, uint32_t *meaning) {
  int64_t cost = 0;
  const bool is_cost = talus_lua_to_whole(L, -1, &cost) && cost >= 1 && cost <= TALUS_MOST_COST;
  *meaning = is_cost ? (uint32_t)cost : 0;
  return is_cost || !lua_toboolean(L, -1);
}

// The key is under the value on top. False if no cell could hold it.
static bool add_meaning(lua_State *L, talus_legend *legend, uint32_t meaning) {
  talus_runtime *runtime = talus_lua_runtime(L);
  if (meaning && (!legend->least || meaning < legend->least)) legend->least = meaning;
  if (lua_isboolean(L, -2)) {
    *(lua_toboolean(L, -2) ? &legend->of_true : &legend->of_false) = meaning;
    return true;
  }
  int64_t whole = 0;
  const bool is_text = lua_type(L, -2) == LUA_TSTRING;
  if (!is_text && !talus_lua_to_whole(L, -2, &whole)) return false;
  const talus_key key = is_text ? talus_string_key(talus_lua_intern(L, runtime, lua_gettop(L) - 1))
                                : talus_whole_key(whole);
  const bool ok = key && talus_table_put(&runtime->heap, (talus_table *)legend->meanings, key,
                                         talus_number(meaning));
  talus_key_release(&runtime->heap, key);
  if (!ok) talus_lua_raise(L);
  return true;
}

// Of several faults it names the one whose words come first, since `pairs` has no fixed order.
TALUS_COLD static void note_fault(lua_State *L, const legend_kind *kind, talus_hint *first) {
  const talus_hint fault =
      talus_hint_of("%s for %s must be %s, not %s", kind->name, talus_lua_describe(L, -2).text,
                    kind->each, talus_lua_describe(L, -1).text);
  if (!first->text[0] || strcmp(fault.text, first->text) < 0) *first = fault;
}

static talus_legend check_legend(lua_State *L, int index, const legend_kind *kind) {
  talus_runtime *runtime = talus_lua_runtime(L);
  if (!is_table(L, index))
    talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, kind->name, kind->wanted);
  talus_node *node = talus_lua_to_node(L, index);
  if (node) {
    talus_lua_push_copy(L, runtime, talus_node_value(node));
    lua_replace(L, index);
  }
  talus_table *meanings = talus_table_new(&runtime->heap, 0);
  if (!meanings) talus_lua_raise(L);
  talus_lua_hold(L, runtime, talus_table_value(meanings));
  talus_legend legend = {.meanings = meanings};
  talus_hint fault;
  fault.text[0] = '\0';
  bool has_good_keys = true;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    uint32_t meaning;
    if (!kind->read(L, &meaning)) note_fault(L, kind, &fault);
    has_good_keys &= add_meaning(L, &legend, meaning);
  }
  if (fault.text[0])
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT, "%s; write %s", fault.text, kind->wanted);
  if (!has_good_keys)
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                   "the keys of %s must be strings, whole numbers or booleans", kind->name);
  talus_lua_spend_on_elements(L, meanings->count);
  return legend;
}

talus_legend talus_lua_check_opaque(lua_State *L, int index) {
  static const legend_kind kind = {"opaque", "a table such as { [\"#\"] = true }", "true or false",
                                   read_opacity};
  return check_legend(L, index, &kind);
}

talus_legend talus_lua_check_costs(lua_State *L, int index) {
  static const legend_kind kind = {"costs",
                                   "a table such as { [\".\"] = 1 }, without what is impassable",
                                   "a whole number from 1 to 1000000", read_cost};
  return check_legend(L, index, &kind);
}

static _Noreturn void refuse_options(lua_State *L, const char *const *names) {
  talus_hint known = talus_hint_of("%s", *names);
  for (const char *const *name = names + 1; *name; name++)
    known = talus_hint_of("%s%s%s", known.text, name[1] ? ", " : " and ", *name);
  talus_lua_fail(L, TALUS_INVALID_ARGUMENT, "the only options here are %s; check their spelling",
                 known.text);
}

void talus_lua_push_options(lua_State *L, int index, const char *const *names) {
  lua_settop(L, index);
  const bool is_given = !lua_isnil(L, index);
  if (is_given && !lua_istable(L, index))
    talus_lua_refuse(L, index, TALUS_INVALID_ARGUMENT, "the options", "a table");
  int unknown = 0;
  for (const char *const *name = names; *name; name++) {
    lua_pushstring(L, is_given ? *name : NULL);
    if (is_given) unknown -= lua_rawget(L, index) != LUA_TNIL;
  }
  if (!is_given) return;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) unknown++;
  if (unknown) refuse_options(L, names);
}

void talus_lua_push_place(lua_State *L, talus_point at) {
  lua_createtable(L, 2, 0);
  lua_pushinteger(L, at.x);
  lua_rawseti(L, -2, 1);
  lua_pushinteger(L, at.y);
  lua_rawseti(L, -2, 2);
}
