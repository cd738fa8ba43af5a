#include "core/fault.h"

#include <inttypes.h>

trispawn_status ts_report_fault(trispawn_context *context, uint64_t fault) {
    uint64_t index = fault >> 2;
    switch ((ts_fault_kind)(fault & 3)) {
    case TS_FAULT_NOT_FINITE:
        return ts_invalid(context, "triangle %" PRIu64 " has a value that is NaN or infinite",
                          index);
    case TS_FAULT_TOO_FAR:
        return ts_invalid(context, "triangle %" PRIu64 " reaches past the limit of %d px", index,
                          TRISPAWN_MAX_REACH);
    case TS_FAULT_TOO_MANY_WRAPS:
        return ts_invalid(context, "triangle %" PRIu64 " is too large to wrap: over %d frames",
                          index, TRISPAWN_MAX_WRAPS);
    default:
        return TRISPAWN_OK;
    }
}
