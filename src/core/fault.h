/* A bad triangle, packed in one word so that a kernel can report it with one store. */
#ifndef TS_CORE_FAULT_H
#define TS_CORE_FAULT_H

#include <stdint.h>

#include "core/linkage.h"

typedef enum ts_fault_kind {
    TS_FAULT_NONE,
    TS_FAULT_NOT_FINITE,
    TS_FAULT_TOO_FAR,
    TS_FAULT_TOO_MANY_WRAPS,
    TS_FAULT_NO_SHAPE
} ts_fault_kind;

enum { TS_FAULT_KIND_BITS = 3 };

TS_INLINE uint64_t ts_fault(ts_fault_kind kind, uint64_t index) {
    return index << TS_FAULT_KIND_BITS | (uint64_t)kind;
}

#endif
