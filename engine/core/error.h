// How a call into the core fails: it fills a talus_error and returns false or NULL.
// The core never jumps, prints or exits.
#ifndef TALUS_CORE_ERROR_H
#define TALUS_CORE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#if defined(__GNUC__)
#if defined(__MINGW32__) && !defined(__clang__)
#define TALUS_PRINTF(string, first) __attribute__((format(gnu_printf, string, first)))
#else
#define TALUS_PRINTF(string, first) __attribute__((format(printf, string, first)))
#endif
// For what makes a message or is seldom done, so that it doesn't swell the frame of a recursion.
#define TALUS_COLD __attribute__((cold, noinline))
// For what is common, but would swell such a frame too.
#define TALUS_NOINLINE __attribute__((noinline))
#define TALUS_INLINE __attribute__((always_inline)) static inline
#define TALUS_UNUSED __attribute__((unused))
#define TALUS_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TALUS_PREFETCH(address) __builtin_prefetch(address)
#else
#define TALUS_PRINTF(string, first)
#define TALUS_COLD
#define TALUS_NOINLINE
#define TALUS_INLINE static inline
#define TALUS_UNUSED
#define TALUS_LIKELY(condition) (condition)
#define TALUS_PREFETCH(address) ((void)0)
#endif

typedef enum {
  TALUS_OUT_OF_MEMORY,
  TALUS_LIMIT_EXCEEDED,
  TALUS_INVALID_ARGUMENT,
  TALUS_INVALID_ACTION,
  TALUS_INVALID_VALUE,
  TALUS_INVALID_NOTATION,
  TALUS_INVALID_FACE,
  TALUS_READ_ONLY,
  TALUS_NOT_ALLOWED,
  TALUS_INVALID_JSON,
  TALUS_INVALID_CONTENT,
  TALUS_INVALID_DECLARATION,
  TALUS_PROGRAM_ERROR,
  TALUS_INVALID_SAVE,
  TALUS_UNREPEATABLE,
  TALUS_UNANSWERED,
  TALUS_HOST_ERROR, // A call back to the host failed, and the host has the reason.
} talus_code;

enum { TALUS_ERROR_TEXT_SIZE = 512 };

// Of fixed size, so that running out of memory can be reported too. Longer text is cut.
typedef struct {
  talus_code code;
  size_t column;  // From 1, in dice notation; otherwise 0.
  bool is_placed; // The message already says where in a document the fault is.
  char message[2 * TALUS_ERROR_TEXT_SIZE];
  char path[TALUS_ERROR_TEXT_SIZE];
} talus_error;

// Starts `error` afresh, with no path.
TALUS_COLD void talus_error_set(talus_error *error, talus_code code, const char *format, ...)
    TALUS_PRINTF(3, 4);

// For `return talus_fail(...)`. A macro, so that compilers and analysers see the false.
#define talus_fail(...) (talus_error_set(__VA_ARGS__), false)

// Paths are built from the end, as a recursion unwinds.
TALUS_COLD void talus_error_prepend(talus_error *error, const char *step);

// The `code` that Lua sees.
const char *talus_code_name(talus_code code);

#endif
