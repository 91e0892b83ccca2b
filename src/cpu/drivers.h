// How the CPU computes each kind of op. A driver stands between an op and its kernels: it reads shapes and
// attributes, chooses a method, asks for scratch memory and shares the work among threads.
#ifndef LG_CPU_DRIVERS_H
#define LG_CPU_DRIVERS_H

#include "cpu/call.h"
#include "schedule/schedule.h"

typedef struct lg_driver {
  const lg_lanes_table *lanes; // of an elementwise op. All others have `run`.
  lg_status (*run)(const lg_call *call);
  lg_status (*prepare)(lg_call *call, lg_pool *pool); // optional; once for each plan
  uint8_t variant;                                    // tells apart ops that share a driver
  uint8_t abilities;                                  // besides LG_HAS_KERNEL
} lg_driver;

const lg_driver *lg_driver_of(int32_t kind);
// `operands` is the dtype of the op's last input, since the first of a `where` is its condition.
lg_lanes lg_lanes_of(int32_t kind, lg_dtype result, lg_dtype operands);

// The CPU, as a schedule needs to know it.
LG_API const lg_target *lg_cpu_target(void);

#endif
