#include "runtime/idle.h"

#include "base/memory.h"

// A few sessions may take turns at any size. More than that share a budget.
enum { ALWAYS_KEPT = 4, BUDGET_BYTES = 256 << 20 };

// A ring, in which the newest is older than this one and the oldest newer.
static lg_holder ring = {&ring, &ring, 0, NULL};
static int32_t holders;
static uint64_t held_bytes;

void lg_forget_holder(lg_holder *holder) {
  if (!holder->newer) return;
  holder->newer->older = holder->older;
  holder->older->newer = holder->newer;
  holder->newer = holder->older = NULL;
  holders--;
  held_bytes -= holder->bytes;
}

static bool ask_the_oldest(void) {
  if (holders < 2) return false;
  lg_holder *oldest = ring.newer;
  lg_forget_holder(oldest);
  oldest->give_up(oldest);
  return true;
}

void lg_note_use(lg_holder *holder) {
  if (ring.older == holder) return;
  lg_when_out_of_memory(ask_the_oldest);
  lg_forget_holder(holder);
  holder->newer = &ring;
  holder->older = ring.older;
  ring.older->newer = holder;
  ring.older = holder;
  holders++;
  held_bytes += holder->bytes;
}

void lg_note_bytes(lg_holder *holder, size_t bytes) {
  if (holder->newer) held_bytes = held_bytes - holder->bytes + bytes;
  holder->bytes = bytes;
}

void lg_trim_idle(void) {
  while (holders > ALWAYS_KEPT && held_bytes > BUDGET_BYTES) ask_the_oldest();
}
