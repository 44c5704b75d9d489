// A pack: documents, checked and compiled against a dialect. A program that is compiled by itself
// lives in a pack with no entries.
//
// Make one, add its documents, check or compile it once, and then look at its faults. If there are
// no errors among them it is ready, and never changes again. Entries are read from the documents:
// the `note` of a node that was declared as a program is its talus_program. An entry that extends
// or patches another is a derived tree (json/document.h).
//
// A rule system may link a program: compile it with others, its parts, which it calls by number.
// Such a program has some forms that no pack has, and can read every slice.
//
// locate.c follows a path into a pack. For the other files, see checker.h.
#ifndef TALUS_DSL_PACK_H
#define TALUS_DSL_PACK_H

#include "dsl/form.h"
#include "json/faults.h"

// The newest that can be read.
enum { TALUS_PACK_FORMAT = 1 };

typedef struct {
  const talus_json *node;
  talus_string *id, *name;         // The second is its `name`, or else its id.
  const void *note;                // For the world.
  struct talus_revision *revision; // The latest; see revisions.h.
} talus_pack_entry;

// The entries of one section, in the order that their ids first appeared.
typedef struct {
  talus_table *numbers; // By id. NULL until the pack is checked.
  TALUS_VECTOR(talus_pack_entry) entries;
  bool is_unreadable; // Some file has it in the wrong form, so it may have any id.
} talus_pack_section;

typedef struct {
  talus_document *document;
  size_t layer; // An entry replaces one of an earlier layer. Within a layer, an id can't repeat.
  bool changes_values; // Its patches go by position alone, and reach into programs.
} talus_pack_file;

// What a linked program holds on to: the pack of a part that it calls, or the wording of a message
// that it logs. The other is NULL.
typedef struct {
  struct talus_pack *pack;
  talus_wording *wording;
} talus_pack_holding;

typedef struct talus_pack {
  size_t references;
  talus_dialect *dialect; // NULL for a pack that only holds a document.
  talus_arena arena;
  talus_faults faults;
  TALUS_VECTOR(talus_pack_file) files;
  talus_pack_section *sections;              // By section number. NULL until the pack is checked.
  uint64_t fingerprint;                      // 0 until it is asked for.
  const void *rulebook;                      // For the world.
  TALUS_VECTOR(talus_pack_holding) holdings; // It owns them.
} talus_pack;

// The programs that a linked one may call.
typedef struct {
  const talus_program *const *programs;
  size_t count;
} talus_parts;

// The caller owns it; NULL with `heap->error` set. `dialect` is borrowed.
talus_pack *talus_pack_new(talus_heap *heap, talus_dialect *dialect);
void talus_pack_release(talus_pack *pack);

// An empty document for the caller to fill, or NULL with `heap->error` set. `name` is borrowed.
talus_document *talus_pack_add_file(talus_pack *pack, talus_string *name, size_t layer);

void talus_pack_check(talus_pack *pack);

// The node that a path such as `content.items.rope.procs[1]` leads to, as far as it does. An item
// of a list is named by its id, or counted from 1. The pack is ready, and has a file.
const talus_json *talus_pack_locate(const talus_pack *pack, const char *path);

// Of a ready pack's entries, however they were laid out in files.
uint64_t talus_pack_fingerprint(talus_pack *pack);

// Compiles its one document as a program of that kind. Ids and paths are left for when it runs.
// `parts` is NULL unless it is linked.
const talus_program *talus_pack_compile(talus_pack *pack, talus_type_kind kind,
                                        const talus_parts *parts);

// The program of one of a pack's formulas; NULL if there is none.
const talus_program *talus_pack_formula(const talus_pack *pack, const talus_string *id);

// Checks data that holds no programs against a type, and its ids against a ready pack.
void talus_pack_check_data(const talus_pack *pack, const talus_type *type, const talus_json *node,
                           talus_faults *faults);

// For talus_section_entry.
const talus_pack_entry *talus_section_search(const talus_pack_section *contents,
                                             const talus_string *id);

// Each gives NULL if there is none.
static inline const talus_pack_entry *talus_section_entry(const talus_pack_section *contents,
                                                          const talus_string *id) {
  const size_t likely = id ? id->entry_hint : 0;
  return TALUS_LIKELY(likely < contents->entries.count && contents->entries.items[likely].id == id)
             ? &contents->entries.items[likely]
             : talus_section_search(contents, id);
}

static inline const talus_json *talus_section_find(const talus_pack_section *contents,
                                                   const talus_string *id) {
  const talus_pack_entry *entry = talus_section_entry(contents, id);
  return entry ? entry->node : NULL;
}

// The first of a union's types that the node is of, leaving aside what the node holds; or NULL.
const talus_type *talus_union_choose(const talus_type *type, const talus_json *node);

#endif
