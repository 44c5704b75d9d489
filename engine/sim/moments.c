#include "sim/moments.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Sums count in units of 2^UNIT, the smallest double; squares in units of its square.
enum { UNIT = -1074, FRACTION_BITS = 52, BITS = TALUS_WIDE_DIGITS * 32 };

static void add_at_digit(talus_wide *sum, uint64_t value, int digit) {
  for (; value && digit < TALUS_WIDE_DIGITS; digit++) {
    uint64_t low = (uint64_t)sum->digits[digit] + (uint32_t)value;
    sum->digits[digit] = (uint32_t)low;
    value = (value >> 32) + (low >> 32);
  }
}

static void add_at_bit(talus_wide *sum, uint64_t value, int bit) {
  add_at_digit(sum, (value & UINT32_MAX) << bit % 32, bit / 32);
  add_at_digit(sum, value >> 32 << bit % 32, bit / 32 + 1);
}

static void add(talus_wide *sum, const talus_wide *term) {
  for (int i = 0; i < TALUS_WIDE_DIGITS; i++) add_at_digit(sum, term->digits[i], i);
}

// |a - b|
static talus_wide distance(const talus_wide *a, const talus_wide *b, bool *b_is_larger) {
  int top = TALUS_WIDE_DIGITS - 1;
  while (top > 0 && a->digits[top] == b->digits[top]) top--;
  *b_is_larger = b->digits[top] > a->digits[top];
  const talus_wide *larger = *b_is_larger ? b : a, *smaller = *b_is_larger ? a : b;
  talus_wide result;
  uint64_t borrow = 0;
  for (int i = 0; i < TALUS_WIDE_DIGITS; i++) {
    uint64_t digit = (uint64_t)larger->digits[i] - smaller->digits[i] - borrow;
    result.digits[i] = (uint32_t)digit;
    borrow = digit >> 63;
  }
  return result;
}

static talus_wide product(const talus_wide *a, const talus_wide *b) {
  talus_wide result = {{0}};
  for (int i = 0; i < TALUS_WIDE_DIGITS; i++) {
    for (int j = 0; a->digits[i] && i + j < TALUS_WIDE_DIGITS; j++) {
      add_at_digit(&result, (uint64_t)a->digits[i] * b->digits[j], i + j);
    }
  }
  return result;
}

static uint64_t bit_of(const talus_wide *number, int bit) {
  return number->digits[bit / 32] >> bit % 32 & 1;
}

// The divisor is at most 2^53, so a remainder has room for one more byte.
static talus_wide quotient(const talus_wide *number, uint64_t divisor) {
  talus_wide result = {{0}};
  uint64_t rest = 0;
  for (int bit = BITS - 8; bit >= 0; bit -= 8) {
    rest = rest << 8 | (number->digits[bit / 32] >> bit % 32 & 0xFF);
    result.digits[bit / 32] |= (uint32_t)(rest / divisor) << bit % 32;
    rest %= divisor;
  }
  return result;
}

// The nearest double to number / 2^*shift, for an even shift.
static double leading_part(const talus_wide *number, int *shift) {
  int top = BITS - 1;
  while (top > 63 && !number->digits[top / 32]) top -= 32;
  while (top > 63 && !bit_of(number, top)) top--;
  *shift = (top - 62) / 2 * 2;
  uint64_t leading = 0;
  for (int bit = top; bit >= *shift; bit--) leading = leading * 2 + bit_of(number, bit);
  // Anything further down only breaks a tie in the rounding.
  for (int digit = 0; digit < *shift / 32; digit++) leading |= number->digits[digit] != 0;
  for (int bit = *shift / 32 * 32; bit < *shift; bit++) leading |= bit_of(number, bit);
  return (double)leading;
}

static const char HEX[] = "0123456789abcdef";

static unsigned nibble_of(const talus_wide *number, int nibble) {
  return number->digits[nibble / 8] >> nibble % 8 * 4 & 15;
}

talus_wide_text talus_wide_to_text(const talus_wide *number) {
  int top = BITS / 4 - 1, bottom = 0, length = 0;
  while (top > 0 && !nibble_of(number, top)) top--;
  while (bottom < top && !nibble_of(number, bottom)) bottom++;
  talus_wide_text result;
  for (; top >= bottom; top--) result.text[length++] = HEX[nibble_of(number, top)];
  snprintf(result.text + length, sizeof result - (size_t)length, "p%d", bottom * 4);
  return result;
}

bool talus_wide_from_text(const char *text, talus_wide *number) {
  const size_t length = strspn(text, HEX);
  if (!length || length > BITS / 4 || text[length] != 'p') return false;
  char *end;
  const long shift = strtol(text + length + 1, &end, 10);
  if (*end || shift < 0 || shift > BITS - 4 * (long)length) return false;
  *number = (talus_wide){{0}};
  for (size_t i = 0; i < length; i++) {
    add_at_bit(number, (uint64_t)(strchr(HEX, text[length - 1 - i]) - HEX),
               (int)shift + 4 * (int)i);
  }
  return true;
}

talus_moments talus_moments_widened(const talus_moments *moments) {
  talus_moments wide = *moments;
  add_at_bit(&wide.positive, wide.small_sum, -UNIT);
  add_at_bit(&wide.squares, wide.small_squares, -2 * UNIT);
  wide.small_sum = wide.small_squares = 0;
  return wide;
}

static void add_widely(talus_moments *moments, double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  int exponent = (int)(bits >> FRACTION_BITS & 0x7FF);
  uint64_t mantissa = bits & ((UINT64_C(1) << FRACTION_BITS) - 1);
  if (exponent) {
    mantissa |= UINT64_C(1) << FRACTION_BITS;
    exponent--;
  }
  add_at_bit(number < 0 ? &moments->negative : &moments->positive, mantissa, exponent);

  uint64_t high = mantissa >> 32, low = mantissa & UINT32_MAX;
  add_at_bit(&moments->squares, high * high, 2 * exponent + 64);
  add_at_bit(&moments->squares, low * low, 2 * exponent);
  add_at_bit(&moments->squares, 2 * high * low, 2 * exponent + 32);
}

void talus_moments_add(talus_moments *moments, double number) {
  const uint64_t small = number >= 0 && number <= UINT16_MAX ? (uint32_t)number : 0;
  // The sum is never above the squares, so neither can overflow.
  if ((double)small != number || moments->small_squares > UINT64_MAX / 2) {
    add_widely(moments, number);
    return;
  }
  moments->small_sum += small;
  moments->small_squares += small * small;
}

void talus_moments_merge(talus_moments *into, const talus_moments *from) {
  const talus_moments wide = talus_moments_widened(from);
  add(&into->positive, &wide.positive);
  add(&into->negative, &wide.negative);
  add(&into->squares, &wide.squares);
}

double talus_moments_mean(const talus_moments *moments, uint64_t count) {
  const talus_moments wide = talus_moments_widened(moments);
  bool is_negative;
  talus_wide sum = distance(&wide.positive, &wide.negative, &is_negative);
  talus_wide mean = quotient(&sum, count);
  int shift;
  double leading = leading_part(&mean, &shift);
  return ldexp(is_negative ? -leading : leading, shift + UNIT);
}

// The variance is (n * sum of squares - square of the sum) / n / (n - 1).
double talus_moments_deviation(const talus_moments *moments, uint64_t count) {
  const talus_moments wide = talus_moments_widened(moments);
  bool unused;
  talus_wide sum = distance(&wide.positive, &wide.negative, &unused), n = {{0}};
  add_at_digit(&n, count, 0);
  talus_wide scaled = product(&n, &wide.squares), squared = product(&sum, &sum);
  talus_wide variance = distance(&scaled, &squared, &unused);
  variance = quotient(&variance, count);
  variance = quotient(&variance, count - 1);
  int shift;
  double leading = leading_part(&variance, &shift);
  return ldexp(sqrt(leading), shift / 2 + UNIT);
}
