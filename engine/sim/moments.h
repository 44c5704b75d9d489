// The mean and the deviation of many numbers, from exact sums.
//
// Floating-point sums depend on the order of their terms. These don't, so a run gives the same
// bytes however its trials were shared out.
#ifndef TALUS_SIM_MOMENTS_H
#define TALUS_SIM_MOMENTS_H

#include <stdbool.h>
#include <stdint.h>

// A storable number spans 1128 bits from the smallest double. This is room for its square, times
// 2^53 terms, times their count.
enum { TALUS_WIDE_DIGITS = 76 };

// A whole number in base 2^32, lowest digit first.
typedef struct {
  uint32_t digits[TALUS_WIDE_DIGITS];
} talus_wide;

// Hex digits, then `p` and the power of two that they count in: `1cp1072`. Zero is `0p0`.
typedef struct {
  char text[TALUS_WIDE_DIGITS * 8 + 8];
} talus_wide_text;

talus_wide_text talus_wide_to_text(const talus_wide *number);

// False if the text is not of that form, or too large.
bool talus_wide_from_text(const char *text, talus_wide *number);

// All zeros is empty.
typedef struct {
  // Most terms are small whole numbers, which are quicker to sum apart.
  uint64_t small_sum, small_squares;
  talus_wide positive, negative, squares;
} talus_moments;

// The same, with every term in the wide sums.
talus_moments talus_moments_widened(const talus_moments *moments);

// The number is within 2^54 of zero, as the difference of two storable ones is.
void talus_moments_add(talus_moments *moments, double number);
void talus_moments_merge(talus_moments *into, const talus_moments *from);

double talus_moments_mean(const talus_moments *moments, uint64_t count);

// The sample standard deviation; `count` is at least 2.
double talus_moments_deviation(const talus_moments *moments, uint64_t count);

#endif
