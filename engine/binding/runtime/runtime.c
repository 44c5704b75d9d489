#include "binding/runtime/runtime.h"

#include <string.h>

enum { GROWTH_TO_REPORT = 256 * 1024 };

static const talus_class runtime_class = {.name = "a runtime", .size = sizeof(talus_runtime)};

// Only their addresses matter: they are keys in the registry.
static const char runtime_key = 0, shared_keys[TALUS_SHARED_COUNT] = {0};

int talus_lua_push_shared(lua_State *L, talus_shared which) {
  return lua_rawgetp(L, LUA_REGISTRYINDEX, &shared_keys[which]);
}

void talus_lua_set_shared(lua_State *L, talus_shared which) {
  lua_rawsetp(L, LUA_REGISTRYINDEX, &shared_keys[which]);
}

const char *talus_lua_why_not_ask(const talus_activity *activity) {
  if (activity->isolated)
    return "a function of random.define can't ask; ask first, and pass it the answer";
  if (activity->asking) return "a policy can't ask a question of its own; it can only look";
  switch (activity->mode) {
  case TALUS_IN_REDUCER:
    return "a reducer can't ask; ask in a thunk, and put the answer in the action";
  case TALUS_IN_OBSERVER:
    return "a selector or observer can't ask; looking at the game never changes it";
  default: return "a question belongs to a store, so call talus.choose in a thunk";
  }
}

const char *talus_lua_why_not_roll(const talus_activity *activity) {
  if (activity->asking)
    return "a policy can't roll the game's dice; draw from `random`, its third argument";
  switch (activity->mode) {
  case TALUS_IN_REDUCER:
    return "a reducer can't roll; roll in a thunk, and put the result in the action";
  case TALUS_IN_OBSERVER:
    return "a selector or observer can't roll; looking at the game never changes it";
  default:
    return "dice belong to a store, so roll them in a thunk; for cosmetics use talus.generator";
  }
}

void talus_lua_forget_strings(talus_runtime *runtime) {
  for (size_t slot = 0; slot < 1 << TALUS_KNOWN_STRING_BITS; slot++) {
    talus_known_string *known = &runtime->known_strings[slot];
    if (known->string) talus_string_release(&runtime->heap, known->string);
    *known = (talus_known_string){NULL, NULL};
  }
}

// It was made before any other object of ours, so it is finalized after them.
static int finalize_runtime(lua_State *L) {
  talus_runtime *runtime = talus_lua_test(L, 1, &runtime_class);
  if (!runtime) return 0;
  while (runtime->held.count)
    talus_release(&runtime->heap, runtime->held.items[--runtime->held.count]);
  talus_lua_forget_strings(runtime);
  talus_vector_free(&runtime->heap, &runtime->held);
  talus_vector_free(&runtime->heap, &runtime->dice);
  talus_vector_free(&runtime->heap, &runtime->search);
  talus_scratch_free(&runtime->heap, &runtime->scratch);
  talus_vector_free(&runtime->heap, &runtime->free_handles);
  talus_vector_free(&runtime->heap, &runtime->enabled_mirrors);
  talus_heap_close(&runtime->heap);
  return 0;
}

void talus_lua_new_runtime(lua_State *L) {
  talus_runtime *runtime = talus_lua_new_userdata(L, sizeof *runtime, false);
  memset(runtime, 0, sizeof *runtime);
  runtime->class = &runtime_class;
  void *host;
  lua_Alloc allocator = lua_getallocf(L, &host);
  talus_heap_init(&runtime->heap, allocator, host);

  lua_newtable(L);
  lua_pushcfunction(L, finalize_runtime);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &runtime_key);
  talus_lua_new_weak_table(L, "v");
}

talus_runtime *talus_lua_find_runtime(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &runtime_key);
  talus_runtime *runtime = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return runtime;
}

void talus_lua_push_function(lua_State *L, lua_CFunction function, int own) {
  lua_pushvalue(L, TALUS_RUNTIME_UPVALUE);
  lua_insert(L, -1 - own);
  lua_pushvalue(L, TALUS_VIEWS_UPVALUE);
  lua_insert(L, -1 - own);
  lua_pushcclosure(L, function, 2 + own);
}

void talus_lua_set_functions(lua_State *L, const luaL_Reg *functions) {
  for (; functions->name; functions++) {
    talus_lua_push_function(L, functions->func, 0);
    lua_setfield(L, -2, functions->name);
  }
}

void talus_lua_new_weak_table(lua_State *L, const char *mode) {
  lua_newtable(L);
  lua_newtable(L);
  lua_pushstring(L, mode);
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
}

// About twice what a metatable or a table of methods has. Lua finds a key sooner where few collide,
// and it looks in these at every use of a view, a program or a cup.
enum { METATABLE_ROOM = 16 };

void talus_lua_copy_table(lua_State *L) {
  lua_createtable(L, 0, METATABLE_ROOM);
  for (lua_pushnil(L); lua_next(L, -3);) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
    lua_rawset(L, -4);
  }
  lua_replace(L, -2);
}

void talus_lua_define_class(lua_State *L, const talus_class *class, const luaL_Reg *metamethods) {
  lua_createtable(L, 0, METATABLE_ROOM);
  talus_lua_set_functions(L, metamethods);
  lua_pushfstring(L, "talus %s", strchr(class->name, ' ') + 1);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "__name");
  lua_setfield(L, -2, "__metatable");
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, class);
}

void talus_lua_set_methods(lua_State *L, const luaL_Reg *methods) {
  lua_newtable(L);
  talus_lua_set_functions(L, methods);
  lua_setfield(L, -2, "__index");
}

static void *new_instance(lua_State *L, const talus_class *class, size_t room,
                          bool has_user_value) {
  const void **object = talus_lua_new_userdata(L, class->size + room, has_user_value);
  memset((void *)object, 0, class->size);
  *object = class;
  lua_rawgetp(L, LUA_REGISTRYINDEX, class);
  lua_setmetatable(L, -2);
  return (void *)object;
}

void *talus_lua_new(lua_State *L, const talus_class *class) {
  return new_instance(L, class, 0, class->has_user_value);
}

void *talus_lua_new_with_room(lua_State *L, const talus_class *class, size_t room) {
  return new_instance(L, class, room, class->has_user_value);
}

void *talus_lua_new_with_user_value(lua_State *L, const talus_class *class) {
  return new_instance(L, class, 0, true);
}

void *talus_lua_finalize(lua_State *L, const talus_class *class) {
  const void **object = talus_lua_test(L, 1, class);
  if (object) *object = NULL;
  return (void *)object;
}

void talus_lua_report_growth(lua_State *L, talus_runtime *runtime) {
  size_t bytes = runtime->heap.bytes, reported = runtime->bytes_reported;
  if (bytes >= reported && bytes - reported < GROWTH_TO_REPORT) return;
  runtime->bytes_reported = bytes;
  if (bytes > reported) talus_lua_step_collector(L, bytes - reported);
}
