/* A bad triangle, packed in one word so that a kernel can report it with one store. */
#ifndef TS_CORE_FAULT_H
#define TS_CORE_FAULT_H

#include <stdint.h>

#include "core/linkage.h"

typedef enum ts_fault_kind {
    TS_FAULT_NONE,
    TS_FAULT_NOT_FINITE,
    TS_FAULT_TOO_FAR,
    TS_FAULT_TOO_MANY_WRAPS
} ts_fault_kind;

TS_INLINE uint64_t ts_fault(ts_fault_kind kind, uint64_t index) {
    return index << 2 | (uint64_t)kind;
}

#endif
