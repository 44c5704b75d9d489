#include <string.h>

#include "core/number.h"
#include "core/roll.h"

typedef struct {
  talus_heap *heap;
  const char *text;
  size_t copied;
  talus_buffer *out;
} writer;

static bool is_among(char c, const char *characters) {
  return c && strchr(characters, c);
}

// Of a label, a variable or a sign of multiplication, which are copied whole; otherwise 1.
static size_t length_of_token(const char *token) {
  if (*token == '[') return strcspn(token, "]") + 1;
  size_t length = *token == '\xC3' ? 2 : 1;
  while (*token == '@' && (talus_is_letter(token[length]) || talus_is_digit(token[length]) ||
                           is_among(token[length], "_.")))
    length++;
  return length;
}

// Copies notation, with spaces around binary operators, and few elsewhere.
static bool copy_notation(writer *w, size_t end) {
  for (size_t length; w->copied < end; w->copied += length) {
    const char *token = w->text + w->copied;
    length = length_of_token(token);
    if (is_among(*token, " \t\r\n")) continue;
    const char last = (char)(w->out->count ? w->out->items[w->out->count - 1] : ' ');
    const bool is_times = is_among(*token, "xX") && is_among(token[-1], " \t\r\n)]");
    const char next = token[length + strspn(token + length, " \t\r\n")];
    const bool ends_a_name = *token == '@' && talus_is_letter(next) && !is_among(next, "xX");
    const bool is_binary = !is_among(last, " (<>={,") && (is_times || is_among(*token, "+-*/\xC3"));
    if (!talus_buffer_add_text(w->heap, w->out, is_binary || *token == '[' ? " " : "") ||
        !talus_buffer_add(w->heap, w->out, token, length) ||
        !talus_buffer_add_text(w->heap, w->out, is_binary || ends_a_name ? " " : ""))
      return false;
  }
  return true;
}

static bool add_number(const writer *w, const char *before, int64_t number, const char *after) {
  return talus_buffer_add_text(w->heap, w->out, before) &&
         talus_buffer_add_text(w->heap, w->out, talus_numeral_of((double)number).text) &&
         talus_buffer_add_text(w->heap, w->out, after);
}

// Adds the dice from `*next` on that were drawn by the operations up to `last`.
static bool add_faces(const writer *w, const talus_dice_list *dice, size_t *next, size_t last) {
  if (!talus_buffer_add_text(w->heap, w->out, " [")) return false;
  for (const char *comma = ""; *next < dice->count && dice->items[*next].term <= last; ++*next) {
    const talus_die die = dice->items[*next];
    if (!die.sides) continue;
    if (!talus_buffer_add_text(w->heap, w->out, comma) ||
        !add_number(w, die.dropped ? "(" : "", die.subtracted ? -die.value : die.value,
                    die.dropped ? ")" : ""))
      return false;
    comma = ", ";
  }
  return talus_buffer_add_text(w->heap, w->out, "]");
}

bool talus_roll_describe(talus_heap *heap, const talus_notation *notation, const talus_string *text,
                         const talus_dice_list *dice, int64_t total, talus_buffer *out) {
  writer w = {heap, text->bytes, 0, out};
  size_t next_die = 0;
  const talus_op *ops = notation->ops.items;
  for (const talus_op *op = ops; op < ops + notation->ops.count; op = talus_op_next(op)) {
    const bool ends_term = op->code == TALUS_OP_PLAIN_DICE || op->code >= TALUS_OP_SUM;
    if (!ends_term && op->code != TALUS_OP_VARIABLE) continue;
    if (!copy_notation(&w, op[op->code == TALUS_OP_COUNT ? op->joined : 0].end) ||
        !(ends_term ? add_faces(&w, dice, &next_die, (size_t)(op - ops))
                    : add_number(&w, " [", op->amount, "]")))
      return false;
  }
  return copy_notation(&w, text->length) && add_number(&w, " = ", total, "");
}
