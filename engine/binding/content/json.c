// talus.json, as lua/talus/json.lua calls it.
#include "binding/content/pack.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "json/read.h"
#include "json/write.h"

// decodeJson(text): the value; or nil and the faults.
static int native_decode_json(lua_State *L) {
  size_t length;
  const char *text = talus_lua_check_text(L, 1, "JSON", &length);
  talus_lua_pack *holder = talus_lua_new_pack(L, NULL);
  talus_pack *pack = holder->pack;
  talus_document *document = talus_pack_add_file(pack, NULL, 0);
  if (!document) talus_lua_raise(L);
  talus_json_read(document, text, length, &pack->faults);
  talus_lua_spend(L, talus_lua_runtime(L), pack->faults.budget.steps);
  bool ok = !pack->faults.error_count && !pack->faults.is_halted;
  if (ok) {
    talus_lua_push_json(L, talus_lua_runtime(L), talus_document_root(document));
  } else {
    lua_pushnil(L);
    talus_lua_push_faults(L, pack);
  }
  holder->pack = NULL;
  talus_pack_release(pack);
  return ok ? 1 : 2;
}

// encodeJson(value, indent)
static int native_encode_json(lua_State *L) {
  enum { WIDEST_INDENT = 16 };
  talus_runtime *runtime = talus_lua_runtime(L);
  int indent = (int)talus_lua_check_whole(L, 2, "indent", 0, WIDEST_INDENT);
  size_t mark = runtime->held.count;
  talus_budget budget = talus_budget_start(&runtime->heap, talus_default_limits());
  talus_value value = talus_lua_import_json(L, runtime, 1, &budget, "value");
  talus_buffer out = {0};
  bool ok = talus_json_write(&budget, &out, value, indent);
  if (!ok) talus_error_prepend(&runtime->heap.error, "value");
  talus_lua_release_held(runtime, mark);
  talus_lua_push_buffer(L, runtime, &out, ok);
  talus_lua_spend(L, runtime, budget.steps);
  return 1;
}

// quoteJson(text): it takes any bytes.
static int native_quote_json(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  size_t length;
  const char *text = talus_lua_check_text(L, 1, "the text", &length);
  talus_buffer out = {0};
  talus_lua_push_buffer(L, runtime, &out,
                        talus_json_write_string(&runtime->heap, &out, text, length));
  return 1;
}

void talus_lua_open_json(lua_State *L) {
  static const luaL_Reg functions[] = {{"decodeJson", native_decode_json},
                                       {"encodeJson", native_encode_json},
                                       {"quoteJson", native_quote_json},
                                       {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}
