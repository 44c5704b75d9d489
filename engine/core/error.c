#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void talus_error_set(talus_error *error, talus_code code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  error->code = code;
  error->column = 0;
  error->is_placed = false;
  error->path[0] = '\0';
}

void talus_error_prepend(talus_error *error, const char *step) {
  char path[sizeof error->path];
  int length = snprintf(path, sizeof path, "%s%s", step, error->path);
  if (length >= (int)sizeof path) memcpy(path + sizeof path - sizeof "...", "...", sizeof "...");
  memcpy(error->path, path, sizeof path);
}

const char *talus_code_name(talus_code code) {
  static const char *const names[] = {
      [TALUS_OUT_OF_MEMORY] = "out_of_memory",
      [TALUS_LIMIT_EXCEEDED] = "limit_exceeded",
      [TALUS_INVALID_ARGUMENT] = "invalid_argument",
      [TALUS_INVALID_ACTION] = "invalid_action",
      [TALUS_INVALID_VALUE] = "invalid_value",
      [TALUS_INVALID_NOTATION] = "invalid_notation",
      [TALUS_INVALID_FACE] = "invalid_face",
      [TALUS_READ_ONLY] = "read_only",
      [TALUS_NOT_ALLOWED] = "not_allowed",
      [TALUS_INVALID_JSON] = "invalid_json",
      [TALUS_INVALID_CONTENT] = "invalid_content",
      [TALUS_INVALID_DECLARATION] = "invalid_declaration",
      [TALUS_PROGRAM_ERROR] = "program_error",
      [TALUS_INVALID_SAVE] = "invalid_save",
      [TALUS_UNREPEATABLE] = "unrepeatable_rule",
      [TALUS_UNANSWERED] = "unanswered",
      [TALUS_HOST_ERROR] = "rule_error",
  };
  return names[code];
}
