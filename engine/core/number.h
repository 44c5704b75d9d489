// The one number formatter. The Lua VMs print numbers differently, and printf follows the locale.
#ifndef TALUS_NUMBER_H
#define TALUS_NUMBER_H

typedef struct {
  char text[48];
} talus_numeral;

// The shortest decimal that reads back equal: `3`, `0.1`, `1.5e-7`. Exponents are used below
// 10^-6 and from 10^21. The rest are `nan`, `inf` and `-inf`.
talus_numeral talus_numeral_of(double number);

#endif
