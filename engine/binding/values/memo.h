// Memos: the results that selectors keep.
//
// Each store has a cache, which has pools: one that most selectors share, and one for each selector
// that was given a `keep`. A pool that is full drops the memo that was used least recently.
//
// A memo whose reads no longer hold is garbage, though the collector can't know it. So after each
// of its cycles, all such memos are dropped. That spreads the cost of checking them as the
// collector spreads its own.
#ifndef TALUS_BINDING_VALUES_MEMO_H
#define TALUS_BINDING_VALUES_MEMO_H

#include "binding/runtime/runtime.h"

typedef struct talus_memo_link {
  struct talus_memo_link *older, *newer;
} talus_memo_link;

// Its user value is the list of its results, and then of its arguments, which keeps their addresses
// unique.
typedef struct {
  const talus_class *class;
  talus_memo_link link; // NULLs while it is in no pool.
  talus_reads *reads;   // NULL if it is blank.
  int result_count, argument_count;
} talus_memo;

// Pushes the cache for a store's state. It lasts for as long as the caller keeps it.
void talus_lua_new_selector_cache(lua_State *L, const talus_table *state);

// Pushes a pool of that state's cache: the one of the value at `owner`, which is made if need be.
// False if the state has no cache, and then something else may have been pushed.
bool talus_lua_push_pool(lua_State *L, const talus_node *state, int owner);
// Pushes the pool's memo for the key, or else a blank one that is in no pool.
talus_memo *talus_lua_push_memo(lua_State *L, int pool, int key);
// Makes the memo at `index` the newest of the pool, which then has at most `limit`.
void talus_lua_keep_memo(lua_State *L, int pool, int key, int index, size_t limit);
// Takes it out of the pool, if it is there, and leaves it blank.
void talus_lua_drop_memo(lua_State *L, int pool, talus_memo *memo);

// For when the collector's cycle ended during a dispatch. It never raises.
void talus_lua_drop_stale_memos(lua_State *L, talus_runtime *runtime);

void talus_lua_open_memos(lua_State *L);

#endif
