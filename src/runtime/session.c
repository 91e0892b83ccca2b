// A session: a bounded cache of plans, one arena that they take turns in, and the counters.
#include "runtime/session.h"

#include "runtime/idle.h"
#include "runtime/report.h"
#include "schedule/feeds.h"

// Besides the newest plan, the cache keeps at most this much in steps and small folded constants. Large ones,
// and packed weights, are shared with other plans.
enum { MOST_CACHED_BYTES = 256 << 20 };

struct lg_session {
  lg_holder holder; // first, so that it can be handed back; used only if it has a `give_up`
  bool optimize;
  lg_plan *plans[LG_MAX_CACHED_PLANS]; // the most recently used first
  int32_t plan_count;
  char *arena;
  size_t arena_bytes;
  lg_stats stats;
};

// The session that is planning or running. A custom op can call the engine, but not start another run.
static lg_session *busy;

lg_session *lg_session_new(int32_t optimize) {
  lg_session *session = lg_alloc(1, sizeof(lg_session));
  if (session) session->optimize = optimize != 0;
  return session;
}

static void count_bytes(lg_session *session) {
  size_t bytes = session->arena_bytes;
  for (int32_t i = 0; i < session->plan_count; i++) bytes += session->plans[i]->cpu.pool.bytes;
  lg_note_bytes(&session->holder, bytes);
}

static void release_arena(lg_session *session) {
  lg_free(session->arena);
  session->arena = NULL;
  session->arena_bytes = 0;
}

static void drop_plan(lg_dependent *dependent) {
  lg_plan *plan = (lg_plan *)dependent;
  lg_session *session = plan->session;
  int32_t kept = 0;
  size_t still_needed = 0;
  for (int32_t i = 0; i < session->plan_count; i++) {
    if (session->plans[i] == plan) continue;
    still_needed = lg_max_size(still_needed, session->plans[i]->report.peak_bytes);
    session->plans[kept++] = session->plans[i];
  }
  session->plan_count = kept;
  if (session != busy && (!kept || still_needed < session->arena_bytes / 2)) release_arena(session);
  lg_remove_dependent(dependent);
  lg_plan_free(plan);
  count_bytes(session);
}

static void give_up(lg_holder *holder) {
  lg_session *session = (lg_session *)holder;
  while (session->plan_count) drop_plan(&session->plans[session->plan_count - 1]->on_graph);
  release_arena(session);
}

lg_session *lg_session_new_yielding(int32_t optimize) {
  lg_session *session = lg_session_new(optimize);
  if (session) session->holder.give_up = give_up;
  return session;
}

lg_status lg_session_free(lg_session *session) {
  if (!session) return LG_OK;
  if (session == busy) {
    return lg_fail(LG_ERROR_GRAPH, "a session cannot be deleted from inside one of its runs");
  }
  give_up(&session->holder);
  lg_forget_holder(&session->holder);
  lg_free(session);
  return LG_OK;
}

static void make_room(lg_session *session) {
  size_t bytes = 0;
  int32_t kept = 0;
  for (; kept < session->plan_count && kept < LG_MAX_CACHED_PLANS - 1; kept++) {
    bytes += session->plans[kept]->cpu.pool.bytes;
    if (bytes > MOST_CACHED_BYTES) break;
  }
  while (session->plan_count > kept) drop_plan(&session->plans[session->plan_count - 1]->on_graph);
}

static void put_first(lg_session *session, lg_plan *plan, int32_t from) {
  for (int32_t i = from; i > 0; i--) session->plans[i] = session->plans[i - 1];
  session->plans[0] = plan;
}

static lg_plan *find_plan(lg_session *session, const lg_request *request) {
  if (session->holder.give_up) lg_note_use(&session->holder);
  for (int32_t i = 0; i < session->plan_count; i++) {
    lg_plan *plan = session->plans[i];
    if (!lg_plan_answers(plan, request)) continue;
    session->stats.cache_hits++;
    put_first(session, plan, i);
    return plan;
  }
  session->stats.cache_misses++;
  busy = session;
  // A trace shows every node's own value, so nothing in it may be rewritten.
  lg_plan *plan = lg_plan_new(request, session->optimize && !(request->flags & LG_RUN_TRACE));
  busy = NULL;
  if (!plan) return NULL;
  make_room(session);
  plan->session = session;
  plan->on_graph.drop = drop_plan;
  lg_add_dependent(request->graph, &plan->on_graph);
  put_first(session, plan, session->plan_count++);
  count_bytes(session);
  lg_trim_idle();
  return plan;
}

static lg_status check_request(const lg_session *session, const lg_request *request, int32_t allowed_flags) {
  if (busy) return lg_fail(LG_ERROR_GRAPH, "a custom op cannot start a run; use ops on its tensors instead");
  if (session && request && request->graph && request->fetch_count >= 0 && request->feed_count >= 0 &&
      (request->fetches || !request->fetch_count) && (request->feeds || !request->feed_count) &&
      !(request->flags & ~allowed_flags)) {
    return LG_OK;
  }
  return lg_fail(LG_ERROR_ARGUMENT,
                 "a run needs a session, and a request with a graph, its lists and known flags");
}

static lg_status fit_arena(lg_session *session, lg_plan *plan) {
  if (session->arena && session->arena_bytes >= plan->report.peak_bytes) return LG_OK;
  release_arena(session);
  session->arena = lg_alloc_aligned(plan->report.peak_bytes);
  if (session->arena) {
    session->arena_bytes = plan->report.peak_bytes;
    count_bytes(session);
    lg_trim_idle();
    return LG_OK;
  }
  drop_plan(&plan->on_graph);
  return LG_ERROR_MEMORY;
}

static const lg_report *run(lg_session *session, const lg_request *request, int32_t allowed_flags) {
  lg_plan *plan = check_request(session, request, allowed_flags) ? NULL : find_plan(session, request);
  if (!plan || lg_check_feed_data(request) || fit_arena(session, plan)) return NULL;
  busy = session;
  request->graph->frozen = true;
  lg_start_tally(plan);
  lg_status status = lg_execute(&plan->cpu, session->arena, request);
  request->graph->frozen = false;
  busy = NULL;
  if (status) return NULL;
  lg_tally_run(plan, &session->stats);
  return &plan->report;
}

enum { PUBLIC_FLAGS = LG_RUN_TRACE | LG_RUN_NO_COMMIT | LG_RUN_CHECK_NUMERICS };

const lg_report *lg_session_run(lg_session *session, const lg_request *request) {
  return run(session, request, PUBLIC_FLAGS);
}

const lg_report *lg_session_run_private(lg_session *session, const lg_request *request) {
  return run(session, request, PUBLIC_FLAGS | LG_RUN_WIDENED);
}

const lg_report *lg_session_explain(lg_session *session, const lg_request *request) {
  lg_plan *plan = check_request(session, request, PUBLIC_FLAGS) ? NULL : find_plan(session, request);
  if (plan) lg_tally_run(plan, NULL);
  return plan ? &plan->report : NULL;
}

const lg_stats *lg_session_stats(const lg_session *session) {
  return session ? &session->stats : NULL;
}
