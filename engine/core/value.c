#include "core/value.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/grid.h"
#include "core/table.h"
#include "core/text.h"

void talus_node_destroy(talus_heap *heap, talus_node *node) {
  if (node->has_hash_sum) talus_hash_cache_drop(heap, node);
  if (node->kind == TALUS_TABLE) {
    talus_table_destroy(heap, (talus_table *)node);
  } else {
    talus_grid_destroy(heap, (talus_grid *)node);
  }
}

int talus_key_compare(talus_key a, talus_key b) {
  if (talus_key_is_whole(a) != talus_key_is_whole(b)) return talus_key_is_whole(a) ? -1 : 1;
  if (talus_key_is_whole(a)) return ((int64_t)a > (int64_t)b) - ((int64_t)a < (int64_t)b);
  const talus_string *left = talus_key_string(a), *right = talus_key_string(b);
  return talus_bytes_compare(left->bytes, left->length, right->bytes, right->length);
}

static bool is_name(const talus_string *string) {
  for (size_t i = 0; i < string->length; i++) {
    char c = string->bytes[i];
    if (!talus_is_letter(c) && c != '_' && !(i > 0 && talus_is_digit(c))) return false;
  }
  return string->length > 0;
}

void talus_error_prepend_key(talus_error *error, talus_key key) {
  char step[TALUS_EXCERPT_SIZE + sizeof "[\"\"]"];
  if (talus_key_is_whole(key)) {
    snprintf(step, sizeof step, "[%" PRId64 "]", talus_key_whole(key));
  } else {
    const talus_string *string = talus_key_string(key);
    talus_excerpt excerpt = talus_excerpt_of(string->bytes, string->length);
    snprintf(step, sizeof step, is_name(string) ? ".%s" : "[\"%s\"]", excerpt.text);
  }
  talus_error_prepend(error, step);
}
