// Which of the user's nodes a request needs, and in what order. No shape and no rewrite has a say in that.
#ifndef LG_SCHEDULE_NEEDS_H
#define LG_SCHEDULE_NEEDS_H

#include "schedule/lower.h"

// Lists them twice: in `evaluated` as a trace shows them, and in `order` as they are to be lowered. The
// tables learn which nodes are fed, and which outputs of control flow are read.
lg_status lg_find_needs(const lg_request *request, const lg_lowered *lowered, lg_tables *tables,
                        lg_ids *evaluated, lg_ids *order);

// What a body captures is counted outside it. A body and its gradient share streams, which move on only once.
void lg_drop_repeats(lg_graph *graph, int32_t depth, lg_schedule *schedule);

#endif
