// Failures: a status to return, and one message that says why.
#ifndef LG_BASE_STATUS_H
#define LG_BASE_STATUS_H

#include <stdarg.h>

#include "lazygrad.h"

#define LG_TRY(call)                                                                                         \
  do {                                                                                                       \
    lg_status tried = (call);                                                                                \
    if (tried != LG_OK) return tried;                                                                        \
  } while (0)

// Formats know %s (string), %d (int), %g (double) and %S (the shape of a const lg_type *).
void lg_set_error(lg_status status, const char *format, ...);
// A macro, so that readers and analysers both see which status comes back.
#define lg_fail(status, ...) (lg_set_error(status, __VA_ARGS__), status)

// Puts context in front of the last message, and blames `node` unless one is blamed already.
void lg_blame(lg_id node, const char *format, ...);
// Only blames `node`, for a message that names it already.
void lg_point_at(lg_id node);
// The status of the last failure. Never LG_OK.
static inline lg_status lg_failure(void) {
  lg_status status = lg_last_error()->status;
  return status == LG_OK ? LG_ERROR_ARGUMENT : status;
}

// Writes as much as fits, never half a UTF-8 character, and returns the length written.
size_t lg_format(char *text, size_t capacity, const char *format, ...);

#endif
