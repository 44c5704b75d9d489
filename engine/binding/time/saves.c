// What lua/talus/saves.lua is built on. Recordings use its tagged JSON too.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "binding/content/pack.h"
#include "binding/runtime/held.h"
#include "binding/time/time.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/view.h"
#include "core/continuation.h"
#include "core/hash.h"
#include "core/snapshot.h"
#include "json/read.h"
#include "json/tagged.h"

// As far as the entities of the world, and the messages of the log.
enum { LEVELS_WITH_LINES = 4 };

typedef struct {
  char text[17];
} hex_word;

static hex_word hex_of(uint64_t word) {
  hex_word hex;
  snprintf(hex.text, sizeof hex.text, "%016" PRIx64, word);
  return hex;
}

static bool add_checksum(talus_heap *heap, talus_table *save) {
  const hex_word hex = hex_of(talus_checksum(talus_table_value(save)));
  talus_string *checksum = talus_string_intern(heap, hex.text, strlen(hex.text));
  const bool ok =
      checksum && talus_table_share_named(heap, save, "checksum", talus_string_value(checksum));
  if (checksum) talus_string_release(heap, checksum);
  return ok;
}

// A paused store is saved as it was at the start of its run, with what leads from there to the
// question. So if the rules change, there is still a whole state to restore.
static bool add_pause(talus_store *store, talus_table *save) {
  talus_table *pause = talus_continuation_to_table(store->heap, store->pause);
  const bool ok = pause &&
                  talus_table_share_named(store->heap, save, "pause", talus_table_value(pause)) &&
                  talus_continuation_rewind(store);
  if (pause) talus_node_release(store->heap, &pause->node);
  return ok;
}

// Format 1 is kept for all that it can hold, so that older releases can read such a save.
static int format_for(const talus_store *store) {
  return store->pause || store->totals.questions ? 2 : 1;
}

static bool write_save(talus_store *store, talus_table *save, talus_buffer *out) {
  talus_heap *heap = store->heap;
  const talus_value format = talus_number(format_for(store));
  const talus_savepoint present = talus_store_savepoint(store);
  const bool is_paused = store->pause;
  const bool ok = talus_table_share_named(heap, save, "format", format) &&
                  (!is_paused || add_pause(store, save)) && talus_snapshot_take(store, save) &&
                  add_checksum(heap, save) &&
                  talus_json_write_tagged(heap, out, talus_table_value(save), LEVELS_WITH_LINES);
  if (is_paused) talus_store_rollback(store, &present);
  return ok;
}

// save(store, header): the text.
static int native_save(lua_State *L) {
  talus_lua_store *self = talus_lua_check_at_rest(L, "save", true);
  talus_runtime *runtime = self->runtime;
  luaL_checktype(L, 2, LUA_TTABLE);
  const size_t mark = runtime->held.count;
  talus_budget budget = talus_budget_unlimited(&runtime->heap);
  talus_value save = talus_lua_import_held(L, runtime, 2, &budget, TALUS_MAX_DEPTH, "header");
  talus_buffer out = {0};
  const bool ok = write_save(&self->core, save.table, &out);
  talus_lua_release_held(runtime, mark);
  talus_lua_push_buffer(L, runtime, &out, ok);
  return 1;
}

static int native_save_format(lua_State *L) {
  lua_pushinteger(L, format_for(&talus_lua_check_store(L)->core));
  return 1;
}

// encodeTagged(value, name): on one line.
static int native_encode_tagged(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  const size_t mark = runtime->held.count;
  talus_budget budget = talus_budget_start(&runtime->heap, talus_default_limits());
  const talus_value value =
      talus_lua_import_held(L, runtime, 1, &budget, TALUS_MAX_DEPTH, luaL_checkstring(L, 2));
  talus_buffer out = {0};
  const bool ok = talus_json_write_tagged(&runtime->heap, &out, value, 0);
  talus_lua_release_held(runtime, mark);
  talus_lua_push_buffer(L, runtime, &out, ok);
  return 1;
}

// Of a newer format nothing else can be understood.
static void push_format(lua_State *L, talus_runtime *runtime, const talus_json *root) {
  const talus_string *key = talus_string_find(&runtime->heap, "format", strlen("format"));
  const talus_json *format = key ? talus_json_member(root, key) : NULL;
  talus_lua_push_value(L, runtime, talus_json_scalar(format));
}

// decodeTagged(text): its `format`, and a view of it; or in place of that, nil and what is wrong.
static int native_decode_tagged(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  talus_lua_pack *holder = talus_lua_new_pack(L, NULL);
  talus_pack *pack = holder->pack;
  talus_document *document = talus_pack_add_file(pack, NULL, 0);
  if (!document) talus_lua_raise(L);
  document->is_save = true;
  pack->faults.budget = talus_budget_unlimited(&runtime->heap);
  talus_json_read(document, text, length, &pack->faults);
  if (talus_faults_broke_down(&pack->faults)) talus_lua_raise(L);
  push_format(L, runtime, pack->faults.error_count ? NULL : talus_document_root(document));

  talus_value value;
  if (pack->faults.error_count) talus_fault_raise(pack->faults.list.items, TALUS_INVALID_SAVE);
  bool ok = !pack->faults.error_count &&
            talus_json_read_tagged(&runtime->heap, talus_document_root(document), &value);
  holder->pack = NULL;
  talus_pack_release(pack);
  if (!ok && runtime->heap.error.code != TALUS_INVALID_SAVE) talus_lua_raise(L);
  const size_t mark = talus_lua_hold(L, runtime, ok ? value : talus_nil());
  talus_lua_push_value(L, runtime, ok ? value : talus_nil());
  talus_lua_release_held(runtime, mark);
  if (!ok) lua_pushstring(L, runtime->heap.error.message);
  return ok ? 2 : 3;
}

talus_table *talus_lua_check_decoded(lua_State *L, int index) {
  const talus_view *view = talus_lua_test(L, index, &talus_table_view_class);
  luaL_argcheck(L, view && !talus_tree_root(view->node)->is_state, index,
                "expected a decoded save");
  return (talus_table *)view->node;
}

// checksum(save): of all but the checksum itself.
static int native_checksum(lua_State *L) {
  const talus_string *key =
      talus_string_find(&talus_lua_runtime(L)->heap, "checksum", strlen("checksum"));
  const uint64_t checksum =
      talus_checksum_without(talus_lua_check_decoded(L, 1), talus_string_key(key));
  lua_pushstring(L, hex_of(checksum).text);
  return 1;
}

static int native_fingerprint(lua_State *L) {
  const talus_lua_pack *self = talus_lua_check_self(L, &talus_pack_class);
  lua_pushstring(L, hex_of(talus_pack_fingerprint(self->pack)).text);
  return 1;
}

void talus_lua_open_saves(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"save", native_save},
      {"saveFormat", native_save_format},
      {"encodeTagged", native_encode_tagged},
      {"decodeTagged", native_decode_tagged},
      {"checksum", native_checksum},
      {"fingerprint", native_fingerprint},
      {NULL, NULL},
  };
  talus_lua_set_functions(L, functions);
}
