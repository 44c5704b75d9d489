// Views: the userdata through which Lua reads and writes a table or a grid. Each owns a reference
// to its node, so it can outlive the node's place in the state, and the store itself.
#ifndef TALUS_BINDING_VALUES_VIEW_H
#define TALUS_BINDING_VALUES_VIEW_H

#include "binding/runtime/runtime.h"
#include "core/clock.h"

typedef struct {
  const talus_class *class;
  talus_runtime *runtime;
  talus_node *node;
  uint32_t handle;             // Its place in the table of views.
  uint8_t reads, mirrors_made; // See mirror.h.
  uint32_t offers;
} talus_view;

extern const talus_class talus_table_view_class, talus_grid_view_class;

// For talus_lua_push_view.
void talus_lua_push_new_view(lua_State *L, talus_runtime *runtime, talus_node *node);

// The same node gives the same view.
static inline void talus_lua_push_view(lua_State *L, talus_runtime *runtime, talus_node *node) {
  if (node->handle) {
    if (lua_rawgeti(L, TALUS_VIEWS_UPVALUE, node->handle) != LUA_TNIL) return;
    lua_pop(L, 1);
  }
  talus_lua_push_new_view(L, runtime, node);
}

// Takes over a new grid. NULL raises the error that says why there is none.
void talus_lua_push_loose_grid(lua_State *L, talus_runtime *runtime, talus_grid *grid);

// NULL unless the value is a view of either kind.
talus_node *talus_lua_to_node(lua_State *L, int index);

// Tell a running selector what it has read.

// A function of random.define may be run a million times at once, and only what it reads of a store
// matters.
static inline bool talus_lua_is_noted(const talus_runtime *runtime, talus_node *node) {
  const talus_activity *activity = &runtime->activity;
  return activity->reads &&
         (activity->reads != activity->isolated || talus_tree_root(node)->is_state);
}

static inline void talus_lua_note_field(talus_runtime *runtime, talus_table *table, talus_key key,
                                        talus_value seen) {
  talus_clock_note_look(&runtime->heap, table);
  if (!talus_lua_is_noted(runtime, &table->node)) return;
  talus_reads_add(&runtime->heap, runtime->activity.reads, (talus_read){&table->node, key, seen});
}

static inline void talus_lua_note_version(talus_runtime *runtime, talus_node *node) {
  if (talus_lua_is_noted(runtime, node))
    talus_reads_add_version(&runtime->heap, runtime->activity.reads, node);
}

// The store whose reducer may write the node now. If there is none, sets the heap's error to say
// why, and returns NULL.
talus_store *talus_lua_writer_of(talus_runtime *runtime, talus_node *node);

// Puts the node's full path before the path of the heap's error.
void talus_lua_locate(talus_runtime *runtime, talus_node *node);

// Pushes `<kind> <path>`, for __tostring.
int talus_lua_describe_view(lua_State *L, const talus_view *view, const char *kind);

#endif
