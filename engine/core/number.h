// The one number formatter, and its reader. The Lua VMs print numbers differently, and printf and
// strtod follow the locale.
#ifndef TALUS_CORE_NUMBER_H
#define TALUS_CORE_NUMBER_H

#include <stddef.h>

typedef struct {
  char text[48];
} talus_numeral;

// The shortest decimal that reads back equal: `3`, `0.1`, `1.5e-7`. Exponents are used below
// 10^-6 and from 10^21. The rest are `nan`, `inf` and `-inf`.
talus_numeral talus_numeral_of(double number);

// The double nearest to a decimal such as `-12.5e3`, whose form has been checked. It may be
// infinite.
double talus_number_read(const char *text, size_t length);

#endif
