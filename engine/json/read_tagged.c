#include <stdlib.h>
#include <string.h>

#include "core/grid.h"
#include "core/number.h"
#include "json/place.h"
#include "json/tagged.h"

TALUS_COLD static bool refuse(talus_heap *heap, const talus_json *node, const char *what) {
  talus_error_set(&heap->error, TALUS_INVALID_SAVE, "%s", what);
  talus_json_locate_error(&heap->error, node, "");
  return false;
}

// The caller owns it; or NULL.
static talus_string *read_hex(talus_heap *heap, const talus_json *node, const char *text,
                              size_t length) {
  if (!length || length % 2 || strspn(text, "0123456789abcdef") != length) {
    refuse(heap, node, "these are not bytes in hexadecimal");
    return NULL;
  }
  char *bytes = talus_heap_allocate(heap, length / 2);
  if (!bytes) return NULL;
  for (size_t i = 0; i < length / 2; i++)
    bytes[i] = (char)strtol((const char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
  talus_string *string = talus_string_intern(heap, bytes, length / 2);
  talus_heap_free(heap, bytes, length / 2);
  return string;
}

// The caller owns it; or TALUS_NO_KEY.
static talus_key read_tagged_key(talus_heap *heap, const talus_json *node) {
  const char *text = node->key->bytes + 1;
  const size_t length = node->key->length - 1;
  if (text[0] == '$') return talus_string_key(talus_string_intern(heap, text, length));
  if (text[0] == 'x') return talus_string_key(read_hex(heap, node, text + 1, length - 1));
  const double number = (double)strtoll(text, NULL, 10);
  const talus_numeral written = talus_numeral_of(number);
  if (talus_is_whole(number) &&
      !talus_bytes_compare(written.text, strlen(written.text), text, length))
    return talus_whole_key((int64_t)number);
  refuse(heap, node, "this key has an unknown tag");
  return TALUS_NO_KEY;
}

static bool read_child(talus_heap *heap, const talus_json *child, talus_table *table) {
  const bool is_tagged = child->key && child->key->bytes[0] == '$';
  talus_key key = is_tagged    ? read_tagged_key(heap, child)
                  : child->key ? talus_string_key(child->key)
                               : talus_whole_key((int64_t)child->position + 1);
  talus_value value;
  bool ok = key && talus_json_read_tagged(heap, child, &value) &&
            talus_table_put(heap, table, key, value);
  if (is_tagged) talus_key_release(heap, key);
  return ok;
}

static bool read_table(talus_heap *heap, const talus_json *node, talus_value *value) {
  talus_table *table = talus_table_new(heap, node->count);
  if (!table) return false;
  TALUS_JSON_EACH (child, node) {
    if (read_child(heap, child, table)) continue;
    talus_node_release(heap, &table->node);
    return false;
  }
  *value = talus_table_value(table);
  return true;
}

// NULL if there is none.
static const talus_json *member_named(const talus_json *node, const char *name) {
  TALUS_JSON_EACH (member, node) {
    if (!talus_bytes_compare(member->key->bytes, member->key->length, name, strlen(name)))
      return member;
  }
  return NULL;
}

static bool is_side(const talus_json *node) {
  return node->kind == TALUS_JSON_NUMBER && talus_is_whole(node->number) && node->number >= 1;
}

static bool read_cells(talus_heap *heap, const talus_json *cells, talus_grid *grid) {
  TALUS_JSON_EACH (cell, cells) {
    talus_value value;
    if (!talus_json_read_tagged(heap, cell, &value)) return false;
    if (talus_is_node(value)) {
      talus_release(heap, value);
      return refuse(heap, cell, "a grid can't hold a table");
    }
    grid->cells[cell->position] = value;
  }
  return true;
}

static bool read_grid(talus_heap *heap, const talus_json *node, const talus_json *size,
                      talus_value *value) {
  const talus_json *cells = member_named(node, "cells");
  if (size->kind != TALUS_JSON_LIST || size->size != 3 || !is_side(size + 1) ||
      !is_side(size + 2) || !cells || cells->kind != TALUS_JSON_LIST ||
      cells->count > TALUS_MAX_CELLS || cells->count != size[1].number * size[2].number) {
    return refuse(heap, node, "a grid needs a width, a height, and that many cells");
  }
  talus_grid *grid =
      talus_grid_new(heap, (uint32_t)size[1].number, (uint32_t)size[2].number, talus_null());
  if (!grid) return false;
  *value = talus_node_value(&grid->node);
  if (read_cells(heap, cells, grid)) return true;
  talus_release(heap, *value);
  return false;
}

static bool read_object(talus_heap *heap, const talus_json *node, talus_value *value) {
  const bool has_tag = node->count && node->count <= 2 &&
                       (node[1].key->bytes[0] == '$' ||
                        (node->count == 2 && node[1 + node[1].size].key->bytes[0] == '$'));
  const talus_json *size = has_tag ? member_named(node, "$grid") : NULL;
  const talus_json *bytes = has_tag && node->count == 1 ? member_named(node, "$bytes") : NULL;
  if (size) return read_grid(heap, node, size, value);
  if (!bytes || bytes->kind != TALUS_JSON_STRING) return read_table(heap, node, value);
  *value = talus_string_value(read_hex(heap, bytes, bytes->string->bytes, bytes->string->length));
  return value->string;
}

bool talus_json_read_tagged(talus_heap *heap, const talus_json *node, talus_value *value) {
  switch (node->kind) {
  case TALUS_JSON_OBJECT: return read_object(heap, node, value);
  case TALUS_JSON_LIST: return read_table(heap, node, value);
  case TALUS_JSON_NUMBER:
    *value = talus_number(node->number);
    return talus_is_storable(node->number) || refuse(heap, node, "this number is past 2^53");
  default: *value = talus_retain(talus_json_scalar(node)); return true;
  }
}
