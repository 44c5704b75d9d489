#include <math.h>
#include <string.h>

#include "core/number.h"
#include "json/csv.h"

enum { THOUSAND_DIGITS = 3 };

// The digits of a number, as the runs between its marks.
typedef struct {
  char digits[TALUS_CSV_NUMBER_SIZE];
  size_t digit_count, mark_count;
  size_t lengths[TALUS_CSV_NUMBER_SIZE]; // One more than the marks.
  char marks[TALUS_CSV_NUMBER_SIZE];     // `.` or `,`; a space stands for any that only separate
                                         // thousands.
} runs;

static bool skip(const char **at, const char *text) {
  const size_t length = strlen(text);
  if (strncmp(*at, text, length) != 0) return false;
  *at += length;
  return true;
}

// A space, U+00A0, U+2009 or U+202F.
static bool skip_space(const char **at) {
  return skip(at, " ") || skip(at, "\xC2\xA0") || skip(at, "\xE2\x80\x89") ||
         skip(at, "\xE2\x80\xAF");
}

// Swiss locales separate thousands with an apostrophe.
static char take_mark(const char **at) {
  if (**at == '.' || **at == ',') return *(*at)++;
  const char *after = *at;
  if (!(skip_space(&after) || skip(&after, "'") || skip(&after, "\xE2\x80\x99")) ||
      !talus_is_digit(*after))
    return 0;
  *at = after;
  return ' ';
}

static void take_runs(const char **at, runs *r) {
  for (char mark = 1; mark; r->mark_count += mark != 0) {
    for (; talus_is_digit(**at); r->lengths[r->mark_count]++)
      r->digits[r->digit_count++] = *(*at)++;
    r->marks[r->mark_count] = mark = take_mark(at);
  }
}

// Whether the first so many marks could separate thousands. Indian locales have runs of two
// between.
static bool are_thousands(const runs *r, size_t count) {
  if (!r->lengths[0] || r->lengths[0] > THOUSAND_DIGITS || r->digits[0] == '0') return false;
  for (size_t i = 1; i <= count; i++) {
    const bool fits = r->lengths[i] == THOUSAND_DIGITS || (r->lengths[i] == 2 && i < count);
    if (!fits || r->marks[i - 1] != r->marks[0]) return false;
  }
  return true;
}

// What may follow the digits, as the exponent that it stands for; NULL if it is anything else.
static const char *exponent_of(const char *rest) {
  const char *at = rest;
  if (*at == 'e' || *at == 'E') {
    at += 1 + (at[1] == '-' || at[1] == '+');
    return *at && strspn(at, "0123456789") == strlen(at) ? rest : NULL;
  }
  if (!*at) return rest;
  skip_space(&at);
  return strcmp(at, "%") == 0 ? "e-2" : NULL;
}

static double value_of(const runs *r, size_t fraction_digits, const char *exponent) {
  char text[2 * TALUS_CSV_NUMBER_SIZE] = "0";
  const size_t whole_digits = r->digit_count - fraction_digits;
  strncat(text, r->digits, whole_digits);
  size_t length = 1 + whole_digits;
  if (fraction_digits) text[length++] = '.';
  memcpy(text + length, r->digits + whole_digits, fraction_digits);
  length += fraction_digits;
  memcpy(text + length, exponent, strlen(exponent) + 1);
  return talus_number_read(text, strlen(text));
}

talus_csv_number talus_csv_read_number(const char *text) {
  static const talus_csv_number none = {0};
  if (strlen(text) >= TALUS_CSV_NUMBER_SIZE) {
    return (talus_csv_number){.is_too_long = !text[strspn(text, "0123456789.,+-eE%' ")] &&
                                             strpbrk(text, "0123456789")};
  }
  // U+2212 is the minus sign of some locales, and U+2013 what autocorrection makes of a hyphen.
  const bool is_negative =
      skip(&text, "-") || skip(&text, "\xE2\x88\x92") || skip(&text, "\xE2\x80\x93");
  if (!is_negative) skip(&text, "+");
  runs r = {0};
  take_runs(&text, &r);
  const char *exponent = exponent_of(text);
  if (!r.digit_count || !exponent) return none;
  const char first = r.marks[0], last = r.marks[r.mark_count - (r.mark_count > 0)];
  const bool has_fraction = last && last != ' ' && (r.mark_count == 1 || last != first);
  const size_t thousands_marks = r.mark_count - has_fraction;
  if (thousands_marks && !are_thousands(&r, thousands_marks)) return none;
  const double sign = is_negative ? -1 : 1;
  talus_csv_number number = {
      .value = sign * value_of(&r, has_fraction ? r.lengths[r.mark_count] : 0, exponent) + 0.0};
  number.is_number = isfinite(number.value);
  if (has_fraction) {
    number.decimal_mark = last;
  } else if (first && first != ' ') {
    number.decimal_mark = first == '.' ? ',' : '.';
  }
  if (has_fraction && !thousands_marks && !*text && are_thousands(&r, 1))
    number.if_thousands = sign * value_of(&r, 0, "");
  return number;
}
