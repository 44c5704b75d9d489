#include <stdlib.h>
#include <string.h>

#include "dsl/pack.h"

// Moves past the next name, and its dot. NULL if nothing holds such a string.
static const talus_string *take_name(const talus_pack *pack, const char **path, size_t length) {
  const talus_string *name = talus_string_find(pack->arena.heap, *path, length);
  *path += length + ((*path)[length] == '.');
  return name;
}

static const talus_json *take_step(const talus_pack *pack, const talus_json *node,
                                   const char **path) {
  const bool is_position = **path == '[';
  const long long position = is_position ? strtoll(*path + 1, NULL, 10) : 0;
  const talus_string *name =
      take_name(pack, path, is_position ? 1 + strcspn(*path + 1, ".[") : strcspn(*path, ".["));
  TALUS_JSON_EACH (child, node) {
    const talus_string *key = child->key;
    const talus_json *id =
        key ? NULL : talus_json_member(child, pack->dialect->words[TALUS_WORD_ID]);
    if (id && id->kind == TALUS_JSON_STRING) key = id->string;
    if (is_position ? !child->key && child->position + 1LL == position : name && key == name)
      return child;
  }
  return NULL;
}

// An id may have dots in it, so the longest that the path starts with is taken. Each try reads all
// that comes before its dot, so there are only as many as a path can have steps.
static const talus_json *take_entry(const talus_pack *pack, const talus_section *section,
                                    const char **path) {
  int tries = 0;
  for (size_t length = strcspn(*path, "["); length && tries < TALUS_MAX_DEPTH; length--) {
    const char *rest = *path;
    if (!strchr(".[", rest[length])) continue;
    tries++;
    const talus_json *entry =
        talus_section_find(&pack->sections[section->number], take_name(pack, &rest, length));
    if (!entry) continue;
    *path = rest;
    return entry;
  }
  return NULL;
}

const talus_json *talus_pack_locate(const talus_pack *pack, const char *path) {
  // A section's name has two parts, but its alias, as "talus:checks", has one.
  size_t length = strcspn(path, ".");
  if (path[length] && !memchr(path, ':', length)) length += 1 + strcspn(path + length + 1, ".");
  const talus_section *section =
      talus_dialect_section(pack->dialect, take_name(pack, &path, length));
  const talus_json *node = NULL;
  if (section) {
    bool is_setting = section->type.kind != TALUS_TYPE_RECORD;
    node = is_setting ? talus_section_find(&pack->sections[section->number], section->key)
                      : take_entry(pack, section, &path);
  }
  if (!node) return talus_document_root(pack->files.items[0].document);
  for (const talus_json *child; *path && (child = take_step(pack, node, &path));) node = child;
  return node;
}
