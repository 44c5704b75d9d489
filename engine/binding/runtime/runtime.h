// The runtime: what the binding keeps for one Lua state.
//
// Any Lua call that allocates may raise, or run a finalizer that calls Talus. So across such a call
// C code keeps only what a userdata on the stack owns, or what it holds (held.h).
#ifndef TALUS_BINDING_RUNTIME_RUNTIME_H
#define TALUS_BINDING_RUNTIME_RUNTIME_H

#include "binding/runtime/compat.h"
#include "dsl/evaluation.h"

// One link in the chain that an error names. Frames live on the C stack.
typedef struct talus_frame {
  const struct talus_frame *outer;
  talus_string *name; // An action's type; NULL for a bare function or a job.
  const char *format; // If not NULL, how to show the name.
  bool is_handed_on;  // By middleware, so it is shown only if its name has changed.
  const talus_store *store;
  size_t job; // The store's job that is running, or 0.
} talus_frame;

typedef enum {
  TALUS_AT_REST,
  TALUS_IN_THUNK,
  TALUS_IN_REDUCER,
  TALUS_IN_OBSERVER,
} talus_mode;

typedef struct talus_asking talus_asking; // See dispatch/ask.h.

// What is running. Whoever changes it does so under a protected call, and puts it back.
typedef struct {
  talus_store *store;              // Whose dispatch; NULL if none.
  const struct talus_world *world; // Of that store; or NULL.
  const talus_frame *frame;
  talus_mode mode;
  int nesting;
  talus_reads *reads;    // Of the running selector; or NULL.
  talus_reads *isolated; // Those of a function of random.define, if that may roll; or NULL.
  talus_node *subject;   // The state that a selector or observer was given; or NULL.
  talus_budget *query;   // For all its programs together. It has no heap until one runs.
  talus_asking *asking;  // If a policy is running; or NULL.
  bool is_strict;        // Whether the store is.
} talus_activity;

enum { TALUS_KNOWN_STRING_BITS = 10 };

typedef struct {
  const void *address; // Of the Lua string.
  talus_string *string;
} talus_known_string;

typedef struct {
  const void *class;
  talus_heap heap;
  talus_activity activity;
  TALUS_VECTOR(talus_value) held;
  TALUS_VECTOR(uint32_t) free_handles; // Of views.
  uint32_t handle_count;
  lua_State *mirror_thread; // See mirror.h.
  TALUS_VECTOR(uint32_t) enabled_mirrors;
  talus_dice_list dice;          // Scratch.
  TALUS_VECTOR(uint64_t) search; // Scratch, for a distance map.
  talus_scratch scratch;
  const void *null, *thunk_metatable;
  const void *params_metatable; // A table that has it is still plain data. See sim/trial.c.
  const void *generator;        // The state of `math.random`, or NULL. See dispatch/strict.h.
  size_t generator_size;
  size_t bytes_reported; // To the collector.
  uint64_t selector_count, seed_count;
  // For a host that limits Lua's instructions: how many solvers and searches are running, and how
  // many rounds have been played while any was.
  int bot_depth;
  uint64_t bot_rounds;
  bool has_sentinel, is_sweep_due; // See memo.h.
  bool keeps_tracebacks, is_raising_again;
  talus_known_string known_strings[1 << TALUS_KNOWN_STRING_BITS]; // See strings.h.
  bool is_odd_newer[1 << (TALUS_KNOWN_STRING_BITS - 1)];          // For each pair of those.
} talus_runtime;

// Every C function of the binding has these upvalues. Its own follow.
#define TALUS_RUNTIME_UPVALUE lua_upvalueindex(1)
// Weak: views by handle; and by address, each store's dispatch and each dialect's custom effects.
#define TALUS_VIEWS_UPVALUE lua_upvalueindex(2)
#define TALUS_OWN_UPVALUE(n) lua_upvalueindex(2 + (n))

static inline talus_runtime *talus_lua_runtime(lua_State *L) {
  return lua_touserdata(L, TALUS_RUNTIME_UPVALUE);
}

// Tells a running selector that it has read something that its reads can't list.
static inline void talus_lua_note_unlisted(talus_runtime *runtime) {
  if (runtime->activity.reads) runtime->activity.reads->is_incomplete = true;
}

// For an activity that is not a thunk's.
static inline bool talus_lua_may_roll(const talus_activity *activity) {
  return activity->mode == TALUS_IN_THUNK ||
         (activity->isolated && activity->isolated == activity->reads);
}

const char *talus_lua_why_not_roll(const talus_activity *activity);
const char *talus_lua_why_not_ask(const talus_activity *activity);

// Values that the runtime keeps in the registry.
typedef enum {
  TALUS_SHARED_MODULE,
  TALUS_SHARED_NULL,
  TALUS_SHARED_IMPORTER,
  TALUS_SHARED_KNOWN_STRINGS,
  TALUS_SHARED_ERROR_METATABLE,
  TALUS_SHARED_LIBRARY_PREFIX,
  TALUS_SHARED_ERROR_WATCHER,
  TALUS_SHARED_LAST_ERROR,
  TALUS_SHARED_LAST_TRACEBACK,
  TALUS_SHARED_SELECTOR_CACHES,
  TALUS_SHARED_EMPTY_OBJECTS,
  TALUS_SHARED_ON_ERROR,
  TALUS_SHARED_INTENT_GATHERER,
  TALUS_SHARED_MIRROR_THREAD,
  TALUS_SHARED_REFUSE_QUESTION,
  TALUS_SHARED_CALL_POLICY,
  TALUS_SHARED_PAUSED,
  TALUS_SHARED_NOTE_COPY,
  TALUS_SHARED_GENERATOR,
  TALUS_SHARED_PARAMS_METATABLE,
  TALUS_SHARED_PROGRAM_METATABLES,
  TALUS_SHARED_COUNT,
} talus_shared;

int talus_lua_push_shared(lua_State *L, talus_shared which);
void talus_lua_set_shared(lua_State *L, talus_shared which);

// Pushes a new runtime and its table of views.
void talus_lua_new_runtime(lua_State *L);

// For C code that is not a function of the binding. NULL if Talus is not loaded.
talus_runtime *talus_lua_find_runtime(lua_State *L);

// Pushes a closure over the runtime and the top `own` values, which are popped.
void talus_lua_push_function(lua_State *L, lua_CFunction function, int own);

// Sets each in the table on top.
void talus_lua_set_functions(lua_State *L, const luaL_Reg *functions);

// As lua_getmetatable, but a table with `params_metatable` counts as having none.
static inline bool talus_lua_push_metatable(lua_State *L, const talus_runtime *runtime, int index) {
  if (!lua_getmetatable(L, index)) return false;
  if (lua_topointer(L, -1) != runtime->params_metatable) return true;
  lua_pop(L, 1);
  return false;
}

// `mode` is "k" or "v".
void talus_lua_new_weak_table(lua_State *L, const char *mode);

// Replaces the metatable or the table of methods on top with a shallow copy.
void talus_lua_copy_table(lua_State *L);

// A kind of userdata. Each instance begins with a pointer to its class, which its finalizer clears.
typedef struct {
  const char *name; // As in "expected a store".
  size_t size;
  bool has_user_value;
} talus_class;

// Makes the class's metatable, and leaves it on the stack.
void talus_lua_define_class(lua_State *L, const talus_class *class, const luaL_Reg *metamethods);

// Gives the metatable on top an `__index` of these.
void talus_lua_set_methods(lua_State *L, const luaL_Reg *methods);

// Pushes an instance that is zero but for its class.
void *talus_lua_new(lua_State *L, const talus_class *class);

// The same, with a user value even if its class has none.
void *talus_lua_new_with_user_value(lua_State *L, const talus_class *class);

// The same as talus_lua_new, with so many more bytes after it. Those are not cleared.
void *talus_lua_new_with_room(lua_State *L, const talus_class *class, size_t room);

// NULL if it is anything else, or has been finalized.
static inline void *talus_lua_test(lua_State *L, int index, const talus_class *class) {
  const void **object = lua_touserdata(L, index);
  return object && lua_rawlen(L, index) >= class->size && *object == class ? object : NULL;
}

// For a finalizer: the first argument, now marked as dead; or NULL if it already is.
void *talus_lua_finalize(lua_State *L, const talus_class *class);

// Releases the strings that strings.h has remembered.
void talus_lua_forget_strings(talus_runtime *runtime);

// The collector can't see the heap, and would let dropped stores and grids pile up.
void talus_lua_report_growth(lua_State *L, talus_runtime *runtime);

#endif
