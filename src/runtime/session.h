// What the engine itself may ask of a session, beyond the public API.
#ifndef LG_RUNTIME_SESSION_H
#define LG_RUNTIME_SESSION_H

#include "runtime/lower.h"

// lg_session_run(), with the engine's own flags allowed.
const lg_report *lg_session_run_private(lg_session *session, const lg_request *request);

#endif
