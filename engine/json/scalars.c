#include <math.h>
#include <string.h>

#include "core/number.h"
#include "json/reader.h"

enum { EXACT_DIGITS = 15 };

// What word processors make of quotes: U+2018 to U+201F.
static bool is_curly_quote(const char *at) {
  return at[0] == '\xE2' && at[1] == '\x80' && ((unsigned char)at[2] & 0xF8) == 0x98;
}

static bool is_double_curly_quote(const char *at) {
  return is_curly_quote(at) && at[2] & 4;
}

// U+2013, U+2014 or U+2212.
static bool is_dash(const char *at) {
  return !strncmp(at, "\xE2\x80\x93", 3) || !strncmp(at, "\xE2\x80\x94", 3) ||
         !strncmp(at, "\xE2\x88\x92", 3);
}

static bool is_in_word(char c) {
  return talus_is_letter(c) || talus_is_digit(c) || (c && strchr("_$.+-", c));
}

static bool sees_string(const talus_reader *r) {
  return *r->at == '"' || *r->at == '\'' || is_curly_quote(r->at);
}

bool talus_reader_sees_scalar(const talus_reader *r) {
  return sees_string(r) || is_in_word(*r->at) || is_dash(r->at);
}

static talus_string *intern(talus_reader *r, const char *bytes, size_t length) {
  talus_string *string = talus_string_intern(r->document->heap, bytes, length);
  talus_faults_require(r->faults, string);
  return string;
}

static bool keep(talus_reader *r, const char *bytes, size_t length) {
  return talus_faults_require(r->faults,
                              talus_buffer_add(r->document->heap, &r->scratch, bytes, length));
}

// Of `\uXXXX`; -1 if it is not that.
static int32_t escaped_unit(const char *at) {
  if (at[0] != '\\' || at[1] != 'u') return -1;
  int32_t unit = 0;
  for (int i = 2; i < 6; i++) {
    int lower = at[i] | ('a' ^ 'A');
    if (!talus_is_digit(at[i]) && (lower < 'a' || lower > 'f')) return -1;
    unit = unit * 16 + (talus_is_digit(at[i]) ? at[i] - '0' : lower - 'a' + 10);
  }
  return unit;
}

static bool read_escape(talus_reader *r) {
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  const char *start = r->at, *letter = start[1] ? strchr(letters, start[1]) : NULL;
  if (letter) {
    r->at += 2;
    return keep(r, &meanings[letter - letters], 1);
  }
  int32_t point = escaped_unit(start);
  if (point < 0) {
    talus_reader_fault(r, start, "for a backslash itself, write two: \\\\",
                       "a backslash must start one of \\\" \\\\ \\/ \\b \\f \\n \\r \\t \\u0000");
    r->at += start[1] == '\'' ? 2 : 1;
    return true;
  }
  r->at += 6;
  if (point >> 10 == 0x36 && escaped_unit(r->at) >= 0 && escaped_unit(r->at) >> 10 == 0x37) {
    point = 0x10000 + ((point & 0x3FF) << 10) + (escaped_unit(r->at) & 0x3FF);
    r->at += 6;
  } else if (point >> 11 == 0x1B) {
    talus_reader_fault(r, start, "write the character itself", "%.6s is half of a surrogate pair",
                       start);
    return true;
  }
  char bytes[4];
  return keep(r, bytes, talus_utf8_encode((uint32_t)point, bytes));
}

// A bad one is reported once for each string.
static bool read_character(talus_reader *r, bool *has_complained) {
  size_t width = talus_utf8_width(r->at, (size_t)(r->end - r->at));
  bool is_control = (unsigned char)*r->at < ' ';
  if ((!width || is_control) && !*has_complained) {
    *has_complained = true;
    if (width) {
      talus_reader_fault(r, r->at, *r->at == '\t' ? "write it as \\t" : "",
                         "a string can't hold a tab or other control character");
    } else {
      talus_reader_fault(r, r->at, "save the file with the encoding UTF-8",
                         "this text is not UTF-8");
    }
  }
  width += !width;
  r->at += width;
  return keep(r, r->at - width, width);
}

// Whether a string could end before this.
static bool follows_string(const char *at) {
  at += strspn(at, " \t");
  return !*at || strchr(",:]}\r\n", *at) || (at[0] == '/' && (at[1] == '/' || at[1] == '*'));
}

// The bytes of the quote that is here, if it closes the string that `opening` began; or 0.
static size_t closing_width(const talus_reader *r, const char *opening) {
  if (*opening == '"') return *r->at == '"';
  size_t width = is_curly_quote(r->at) ? 3 : *r->at == '\'' || *r->at == '"';
  bool is_double = *r->at == '"' || is_double_curly_quote(r->at);
  bool is_match = width && is_double == is_double_curly_quote(opening);
  return is_match && follows_string(r->at + width) ? width : 0;
}

static void complain_of_curly_quote(talus_reader *r, const char *at) {
  talus_reader_fault(r, at, "write \" instead; a word processor may have changed it",
                     "JSON needs straight quotes, not curly quotes");
}

// A string that was meant to end at a curly quote runs on to the next straight one, or to the end
// of the line. Finds that curly quote, if the string doesn't look closed.
static const char *intended_end(const talus_reader *r, const char *opening) {
  if (*opening != '"' || (*r->at == '"' && follows_string(r->at + 1))) return NULL;
  for (const char *at = opening; at < r->at; at++) {
    if (is_double_curly_quote(at) && follows_string(at + 3)) return at;
  }
  return NULL;
}

static talus_string *read_any_string(talus_reader *r) {
  const char *opening = r->at;
  if (*opening == '\'') {
    talus_reader_fault(r, opening, "write \" instead",
                       "JSON needs double quotes, not single quotes");
  } else if (*opening != '"') {
    complain_of_curly_quote(r, opening);
  }
  r->at += is_curly_quote(opening) ? 3 : 1;
  r->scratch.count = 0;
  bool has_complained = false;
  size_t closing;
  while (!(closing = closing_width(r, opening)) && r->at < r->end && *r->at != '\n' &&
         *r->at != '\r') {
    if (!(*r->at == '\\' ? read_escape(r) : read_character(r, &has_complained))) return NULL;
  }
  const char *curly = intended_end(r, opening);
  if (curly) {
    complain_of_curly_quote(r, curly);
    r->at = curly + 3;
    return intern(r, opening + 1, (size_t)(curly - opening - 1));
  }
  if (!closing) {
    talus_reader_fault(r, opening, "close it with \"; for a new line within it, write \\n",
                       "this string has no closing quote on its line");
    return NULL;
  }
  r->at += closing;
  return intern(r, r->scratch.count ? r->scratch.items : "", r->scratch.count);
}

static talus_string *read_string(talus_reader *r) {
  const char *start = r->at + 1, *at = start;
  while ((signed char)*at >= ' ' && *at != '"' && *at != '\\') at++;
  if (*r->at != '"' || *at != '"') return read_any_string(r);
  r->at = at + 1;
  return intern(r, start, (size_t)(at - start));
}

static const char *skip_digits(const char *at) {
  while (talus_is_digit(*at)) at++;
  return at;
}

// Whether it is a number by looser rules than JSON's. If so, `slip` says how it breaks those.
static bool is_numeral(const char *start, const char *end, const char **slip) {
  const char *whole = start + (is_dash(start) ? 3 : *start == '-' || *start == '+');
  const char *point = skip_digits(whole), *at = *point == '.' ? skip_digits(point + 1) : point;
  if (point == whole && at <= point + 1) return false;
  *slip = is_dash(start)                       ? "a minus sign must be the plain -, not a dash"
          : *start == '+'                      ? "a number can't start with +"
          : point == whole || at == point + 1  ? "a decimal point needs a digit on each side"
          : *whole == '0' && point > whole + 1 ? "a number can't start with a needless 0"
                                               : NULL;
  if (*at != 'e' && *at != 'E') return at == end;
  at += 1 + (at[1] == '-' || at[1] == '+');
  return talus_is_digit(*at) && skip_digits(at) == end;
}

static double number_of(const char *start, const char *end) {
  if (end - start > EXACT_DIGITS || skip_digits(start) != end)
    return talus_number_read(start, (size_t)(end - start)) + 0.0;
  int64_t whole = 0;
  for (; start < end; start++) whole = whole * 10 + (*start - '0');
  return (double)whole;
}

static bool is_one_of(const char *start, size_t length, const char *words) {
  for (const char *word = words; *word; word += strspn(word, " ")) {
    size_t size = strcspn(word, " ");
    if (size == length && !memcmp(word, start, length)) return true;
    word += size;
  }
  return false;
}

static const char *skip_word(talus_reader *r) {
  const char *start = r->at;
  if (is_dash(start)) r->at += 3;
  while (is_in_word(*r->at)) r->at++;
  return start;
}

static talus_string *read_unquoted(talus_reader *r, const char *start, const char *what) {
  talus_excerpt word = talus_excerpt_of(start, (size_t)(r->at - start));
  talus_reader_fault(r, start, talus_hint_of("write \"%s\"", word.text).text,
                     "%s needs double quotes", what);
  return intern(r, start, (size_t)(r->at - start));
}

static bool read_word(talus_reader *r, talus_json *node) {
  static const struct {
    talus_json_kind kind;
    const char *word, *near_misses;
  } words[] = {{TALUS_JSON_TRUE, "true", "True TRUE"},
               {TALUS_JSON_FALSE, "false", "False FALSE"},
               {TALUS_JSON_NULL, "null", "Null NULL None nil undefined"}};
  const char *start = skip_word(r), *slip = NULL;
  size_t length = (size_t)(r->at - start);
  if (is_numeral(start, r->at, &slip) ||
      is_one_of(start, length, "NaN nan Infinity -Infinity inf -inf")) {
    double number = talus_is_letter(r->at[-1]) ? NAN : number_of(start, r->at);
    if (!isfinite(number)) slip = "a number must be finite";
    if (slip) talus_reader_fault(r, start, "", "%s", slip);
    node->kind = TALUS_JSON_NUMBER;
    node->number = isfinite(number) ? number : 1;
    return true;
  }
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
    bool is_near = is_one_of(start, length, words[i].near_misses);
    if (!is_near && !is_one_of(start, length, words[i].word)) continue;
    if (is_near) {
      talus_reader_fault(r, start, talus_hint_of("write %s", words[i].word).text,
                         "%.*s is not JSON", (int)length, start);
    }
    node->kind = words[i].kind;
    return true;
  }
  node->string = read_unquoted(r, start, "text");
  if (node->string) node->kind = TALUS_JSON_STRING;
  return node->string;
}

bool talus_reader_read_scalar(talus_reader *r) {
  talus_json *node = &r->document->nodes.items[r->node];
  if (!sees_string(r)) return read_word(r, node);
  node->string = read_string(r);
  if (node->string) node->kind = TALUS_JSON_STRING;
  return node->string;
}

talus_string *talus_reader_read_key(talus_reader *r) {
  return sees_string(r) ? read_string(r) : read_unquoted(r, skip_word(r), "a key");
}
