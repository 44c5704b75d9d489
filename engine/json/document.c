#include "json/document.h"

#include <stdio.h>

#include "core/number.h"

talus_document *talus_document_new(talus_heap *heap, talus_string *name) {
  talus_document *document = talus_heap_allocate(heap, sizeof *document);
  if (!document) return NULL;
  *document = (talus_document){.heap = heap, .name = name};
  if (name) name->references++;
  if (!talus_vector_reserve(heap, &document->nodes, 1)) {
    talus_document_free(document);
    return NULL;
  }
  document->nodes.items[document->nodes.count++] =
      (talus_json){.kind = TALUS_JSON_DOCUMENT, .document = document};
  return document;
}

void talus_document_free(talus_document *document) {
  talus_heap *heap = document->heap;
  for (size_t i = 0; i < document->nodes.count; i++) {
    const talus_json *node = &document->nodes.items[i];
    if (node->key) talus_string_release(heap, node->key);
    if (node->kind == TALUS_JSON_STRING) talus_string_release(heap, node->string);
  }
  if (document->name) talus_string_release(heap, document->name);
  talus_vector_free(heap, &document->text);
  talus_vector_free(heap, &document->nodes);
  talus_vector_free(heap, &document->landmarks);
  talus_vector_free(heap, &document->cells);
  talus_heap_free(heap, document, sizeof *document);
}

uint32_t talus_document_add(talus_document *document, uint32_t container, talus_string *key) {
  if (!talus_vector_reserve(document->heap, &document->nodes, 1)) {
    if (key) talus_string_release(document->heap, key);
    return 0;
  }
  talus_json *nodes = document->nodes.items;
  uint32_t number = (uint32_t)document->nodes.count++;
  nodes[number] = (talus_json){.kind = TALUS_JSON_NULL,
                               .size = 1,
                               .parent = number - container,
                               .position = nodes[container].count++,
                               .key = key};
  return number;
}

static bool describe(talus_document *document, uint32_t container, talus_string *key,
                     talus_value value);

static bool describe_entries(talus_document *document, uint32_t number, talus_table *table) {
  talus_heap *heap = document->heap;
  bool is_list = talus_table_is_list(table);
  document->nodes.items[number].kind = is_list ? TALUS_JSON_LIST : TALUS_JSON_OBJECT;
  talus_table_sort(heap, table);
  for (uint32_t i = 0; i < table->used; i++) {
    talus_entry entry = table->entries[i];
    if (entry.value.kind == TALUS_NIL) continue;
    if (!is_list && talus_key_is_whole(entry.key)) return talus_fail_mixed_keys(&heap->error);
    talus_string *key = is_list ? NULL : talus_key_string(talus_key_retain(entry.key));
    if (!describe(document, number, key, entry.value)) {
      talus_error_prepend_key(&heap->error, entry.key);
      return false;
    }
  }
  document->nodes.items[number].size = (uint32_t)document->nodes.count - number;
  return true;
}

static bool describe(talus_document *document, uint32_t container, talus_string *key,
                     talus_value value) {
  uint32_t number = talus_document_add(document, container, key);
  if (!number) return false;
  talus_json *node = &document->nodes.items[number];
  switch (value.kind) {
  case TALUS_NIL: return true;
  case TALUS_TABLE: return describe_entries(document, number, value.table);
  case TALUS_GRID: return talus_fail_grid_in_json(&document->heap->error);
  case TALUS_STRING: node->string = talus_retain(value).string; break;
  case TALUS_NUMBER: node->number = value.number; break;
  default: break;
  }
  node->kind = (talus_json_kind)value.kind;
  return true;
}

bool talus_document_describe(talus_document *document, talus_value value) {
  document->is_whole = describe(document, 0, NULL, value);
  return document->is_whole;
}

static const talus_json *first_node(const talus_json *node) {
  while (node->parent) node -= node->parent;
  return node;
}

const talus_json *talus_json_origin(const talus_json *node) {
  const talus_json *first = first_node(node);
  if (first->kind != TALUS_JSON_DERIVED) return node;
  return ((const void *const *)first->note)[node - first];
}

talus_document *talus_json_document(const talus_json *node) {
  return first_node(talus_json_origin(node))->document;
}

talus_excerpt talus_json_quote(const talus_json *node) {
  if (node->kind == TALUS_JSON_LIST) return (talus_excerpt){"a list"};
  if (node->kind == TALUS_JSON_OBJECT) return (talus_excerpt){"an object"};
  return talus_json_quote_value(talus_json_scalar(node));
}

talus_excerpt talus_json_quote_value(talus_value value) {
  talus_excerpt number;
  switch (value.kind) {
  case TALUS_FALSE: return (talus_excerpt){"false"};
  case TALUS_TRUE: return (talus_excerpt){"true"};
  case TALUS_STRING: return talus_quote(value.string);
  case TALUS_GRID: return (talus_excerpt){"a grid"};
  case TALUS_TABLE:
    return talus_table_is_list(value.table) ? (talus_excerpt){"a list"}
                                            : (talus_excerpt){"an object"};
  case TALUS_NUMBER:
    snprintf(number.text, sizeof number.text, "%s", talus_numeral_of(value.number).text);
    return number;
  default: return (talus_excerpt){"null"};
  }
}
