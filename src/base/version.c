#include "lazygrad.h"

const char *lg_version(void) {
  return LG_VERSION;
}
