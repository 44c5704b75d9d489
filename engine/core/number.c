#include "core/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "core/value.h"

enum { ROUND_TRIP_DIGITS = 17, SMALLEST_PLAIN_POINT = -5, LARGEST_PLAIN_POINT = 21 };

// digits * 10^exponent
typedef struct {
  uint64_t digits;
  int exponent;
} decimal;

// Takes only the digits from printf, since its decimal point depends on the locale.
static decimal rounded(double number, int digit_count) {
  char text[48];
  snprintf(text, sizeof text, "%.*e", digit_count - 1, number);
  const char *exponent = strrchr(text, 'e');
  decimal result = {0, (int)strtol(exponent + 1, NULL, 10) - (digit_count - 1)};
  for (const char *c = text; c < exponent; c++) {
    if (talus_is_digit(*c)) result.digits = result.digits * 10 + (uint64_t)(*c - '0');
  }
  return result;
}

static bool reads_as(decimal candidate, double number) {
  char text[48];
  snprintf(text, sizeof text, "%" PRIu64 "e%d", candidate.digits, candidate.exponent);
  return strtod(text, NULL) == number;
}

static decimal shortest(double number) {
  // Any shorter form of a normal double shows as trailing zeros at 15 digits.
  for (int count = isnormal(number) ? 15 : 1; count < ROUND_TRIP_DIGITS; count++) {
    decimal candidate = rounded(number, count);
    if (reads_as(candidate, number)) return candidate;
    // Doubles are twice as far apart above a power of two, so the next one up may fit instead.
    candidate.digits++;
    if (reads_as(candidate, number)) return candidate;
  }
  return rounded(number, ROUND_TRIP_DIGITS);
}

static void write_decimal(char *out, size_t size, decimal number) {
  static const char zeros[] = "00000000000000000000";
  for (; number.digits % 10 == 0; number.digits /= 10) number.exponent++;
  char digits[ROUND_TRIP_DIGITS + 1];
  int count = snprintf(digits, sizeof digits, "%" PRIu64, number.digits);
  int point = count + number.exponent;
  if (point < SMALLEST_PLAIN_POINT || point > LARGEST_PLAIN_POINT) {
    snprintf(out, size, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
  } else if (point <= 0) {
    snprintf(out, size, "0.%.*s%s", -point, zeros, digits);
  } else if (point < count) {
    snprintf(out, size, "%.*s.%s", point, digits, digits + point);
  } else {
    snprintf(out, size, "%s%.*s", digits, point - count, zeros);
  }
}

// With a point before the last so many.
static void write_digits(char *out, uint64_t digits, int decimals) {
  char backwards[24];
  int count = 0;
  for (; digits || count <= decimals; digits /= 10) backwards[count++] = (char)('0' + digits % 10);
  while (count) {
    if (count == decimals) *out++ = '.';
    *out++ = backwards[--count];
  }
  *out = '\0';
}

// Most fractions in a game have a few decimals. Dividing two exact numbers rounds just as reading
// does.
static bool write_short_fraction(char *out, double number) {
  enum { MOST_DECIMALS = 6 };
  double scale = 1;
  for (int decimals = 1; decimals <= MOST_DECIMALS && number < 1e9; decimals++) {
    scale *= 10;
    uint64_t digits = (uint64_t)llround(number * scale);
    if ((double)digits / scale != number) continue;
    write_digits(out, digits, decimals);
    return true;
  }
  return false;
}

talus_numeral talus_numeral_of(double number) {
  talus_numeral numeral = {"-"};
  size_t sign = number < 0;
  if (talus_is_whole(number)) {
    write_digits(numeral.text + sign, (uint64_t)fabs(number), 0);
  } else if (write_short_fraction(numeral.text + sign, fabs(number))) {
    return numeral;
  } else if (isfinite(number)) {
    write_decimal(numeral.text + sign, sizeof numeral.text - sign, shortest(fabs(number)));
  } else {
    memcpy(numeral.text + sign, isnan(number) ? "nan" : "inf", sizeof "inf");
  }
  return numeral;
}

// No double needs more digits to be rounded rightly, given one more that stands for all the rest.
enum { TELLING_DIGITS = 770, HUGE_EXPONENT = 1000000000 };

static int64_t read_exponent(const char *at, const char *end) {
  int64_t exponent = 0, sign = 1;
  for (; at < end; at++) {
    if (*at == '-') sign = -1;
    if (talus_is_digit(*at) && exponent < HUGE_EXPONENT) exponent = exponent * 10 + (*at - '0');
  }
  return sign * exponent;
}

double talus_number_read(const char *text, size_t length) {
  char digits[TELLING_DIGITS + 32] = "0";
  const char *at = text, *end = text + length;
  size_t count = 1;
  int64_t exponent = 0;
  bool is_past_point = false, has_more = false;
  for (; at < end && *at != 'e' && *at != 'E'; at++) {
    is_past_point |= *at == '.';
    if (!talus_is_digit(*at)) continue;
    exponent -= is_past_point;
    if (count > TELLING_DIGITS) {
      exponent++;
      has_more |= *at != '0';
    } else if (count > 1 || *at != '0') {
      digits[count++] = *at;
    }
  }
  snprintf(digits + count, sizeof digits - count, "%de%" PRId64, has_more,
           exponent - 1 + read_exponent(at, end));
  return (text[0] == '-' ? -1 : 1) * strtod(digits, NULL);
}
