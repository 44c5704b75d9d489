// Rolling parsed notation.
#ifndef TALUS_CORE_ROLL_H
#define TALUS_CORE_ROLL_H

#include "core/chance.h"
#include "core/notation.h"
#include "core/text.h"

typedef struct {
  int64_t value; // Its face; with compounding, the sum of its faces.
  uint32_t sides;
  uint32_t term;   // The operation that drew it.
  bool dropped;    // By keep, drop or reroll.
  bool subtracted; // It follows an open-ended fumble.
} talus_die;

// All zeros is empty; free it with talus_vector_free.
typedef TALUS_VECTOR(talus_die) talus_dice_list;

// These return false with `heap->error` set.

// `dice` is emptied, and used as scratch. With `keep_dice` it ends up listing them as drawn; and
// among them, as a die with no sides, the total of each label.
bool talus_roll(const talus_notation *notation, const talus_source *source, talus_dice_list *dice,
                bool keep_dice, int64_t *total);

// roll_text.c: writes a roll as `4d6kh3 [6, 5, (1), 3] + 2 = 16`. `text` is what was parsed.
bool talus_roll_describe(talus_heap *heap, const talus_notation *notation, const talus_string *text,
                         const talus_dice_list *dice, int64_t total, talus_buffer *out);

#endif
