#include "dsl/signature.h"

#include <string.h>

bool talus_signature_next(const char **fields, const char **name, size_t *length) {
  *name = *fields + strspn(*fields, " ");
  *length = strcspn(*name, " ");
  *fields = *name + *length;
  return *length && **name != '.';
}

bool talus_signature_refuse(talus_heap *heap, const char *kind, const char *name,
                            bool is_declared) {
  return talus_fail(&heap->error, TALUS_INVALID_DECLARATION,
                    is_declared ? "the %s \"%s\" is declared, but the core has no code for it"
                                : "the core has code for the %s \"%s\", but it is not declared",
                    kind, name);
}

static bool refuse_field(talus_heap *heap, const talus_signature *signature, const char *name,
                         size_t length, bool is_declared) {
  return talus_signature_refuse(heap, "field",
                                talus_hint_of("%s.%.*s", signature->name, (int)length, name).text,
                                is_declared);
}

bool talus_signature_bind(talus_heap *heap, const talus_signature *signature, talus_type *record,
                          uint8_t *order) {
  talus_type *fields = (talus_type *)record->fields;
  const talus_string *declared[TALUS_MOST_FIELDS];
  const uint32_t count = record->field_count;
  for (uint32_t i = 0; i < count; i++) declared[i] = fields[i].name;

  uint32_t placed = 0;
  const char *name, *rest = signature->fields;
  for (size_t length; talus_signature_next(&rest, &name, &length); placed++) {
    const talus_type *found = talus_type_field(record, talus_string_find(heap, name, length));
    if (!found) return refuse_field(heap, signature, name, length, false);
    const talus_type field = *found;
    memmove(fields + placed + 1, fields + placed, (size_t)(found - fields - placed) * sizeof field);
    fields[placed] = field;
  }
  if (placed < count && !*name)
    return refuse_field(heap, signature, fields[placed].name->bytes, fields[placed].name->length,
                        true);
  for (uint32_t i = 0; order && i < count; i++)
    order[i] = (uint8_t)(talus_type_field(record, declared[i]) - fields);
  return true;
}
