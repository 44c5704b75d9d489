// Removing the error of binary arithmetic where it would change an answer.
//
// A double can't hold 0.7, so 90 times 0.7 gives 62.99999999999999, and rounding that down would
// give 62. These take a result that is within such an error of a round number as that number.
// `scale` is the size of the numbers that the result was worked out from.
#ifndef TALUS_CORE_ROUNDING_H
#define TALUS_CORE_ROUNDING_H

#include <math.h>

#include "core/value.h"

// About 13 digits are trusted. The cap keeps the fractions of huge numbers.
static inline bool talus_is_rounding_error(double error, double scale) {
  return fabs(error) <= fabs(scale) * 0x1p-43 && fabs(error) <= 0x1p-26;
}

// Negative, zero or positive.
static inline int talus_compare_numbers(double a, double b) {
  return talus_is_rounding_error(a - b, fabs(a) + fabs(b)) ? 0 : (a > b) - (a < b);
}

// The whole number that it is within a rounding error of; or else the number as it is.
static inline double talus_snap(double number, double scale) {
  if (talus_is_whole(number)) return number;
  const double whole = round(number);
  return talus_is_rounding_error(number - whole, scale) ? whole : number;
}

static inline double talus_floor(double number) {
  return floor(talus_snap(number, number));
}

// The same for a probability or a mean, and a decimal of up to six places. It is a sum of many
// terms, so its error is larger.
static inline double talus_snap_sum(double sum, double scale) {
  const double decimal = round(sum * 1e6) / 1e6;
  return fabs(sum - decimal) <= fabs(scale) * 0x1p-36 ? decimal : sum;
}

#endif
