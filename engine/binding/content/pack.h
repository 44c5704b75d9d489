// Dialects, packs and programs as Lua holds them. Each owns a reference, and its user value is the
// table of its dialect's custom effects and operators by noun, which also holds its declaration.
//
//   pack.c     makes dialects, loads packs and compiles programs
//   entry.c    reads a pack's entries
//   program.c  evaluates a program
//   reflect.c  shows what they are made from
//   json.c     talus.json, which reads into a pack with no dialect
#ifndef TALUS_BINDING_CONTENT_PACK_H
#define TALUS_BINDING_CONTENT_PACK_H

#include "binding/runtime/errors.h"
#include "dsl/pack.h"

enum { TALUS_DECLARATION_INDEX = 1 };

typedef struct {
  const talus_class *class;
  talus_pack *pack;
} talus_lua_pack;

typedef struct {
  const talus_class *class;
  talus_pack *pack;
  const talus_program *program;
} talus_lua_program;

extern const talus_class talus_pack_class, talus_program_class;

// Pushes a pack with nothing in it. `dialect` may be NULL.
talus_lua_pack *talus_lua_new_pack(lua_State *L, talus_dialect *dialect);

// Pushes the faults of the pack, which the stack keeps alive, in order. Raises if it broke down.
void talus_lua_push_faults(lua_State *L, talus_pack *pack);

// At `index` is the program's pack, or that pack's user value.
void talus_lua_push_program(lua_State *L, int index, const talus_program *program);

// The methods of a pack.
int talus_lua_find_entry(lua_State *L);
int talus_lua_get_entry(lua_State *L);
int talus_lua_list_ids(lua_State *L);
int talus_lua_list_ids_with(lua_State *L);

void talus_lua_open_json(lua_State *L);
void talus_lua_open_packs(lua_State *L);
void talus_lua_open_programs(lua_State *L);
void talus_lua_open_reflection(lua_State *L);

#endif
