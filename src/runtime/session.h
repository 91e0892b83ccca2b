// What the engine itself may ask of a session, beyond the public API.
#ifndef LG_RUNTIME_SESSION_H
#define LG_RUNTIME_SESSION_H

#include "graph/graph.h"
#include "schedule/schedule.h"

// lg_session_run(), with the engine's own flags allowed.
const lg_report *lg_session_run_private(lg_session *session, const lg_request *request);

// A session whose caller copies each report at once. It may lose its plans while other sessions are used.
LG_API lg_session *lg_session_new_yielding(int32_t optimize);

#endif
