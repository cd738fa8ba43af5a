/* What a context tells its caller: error messages and progress. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/context.h"
#include "core/fault.h"

void ts_set_error(trispawn_context *context, const char *format, ...) {
    char message[sizeof context->error];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(message, sizeof message, format, args);
    va_end(args);
    /* Messages quote users' text, which must not break the line or drive a terminal. */
    size_t i = 0;
    for (; message[i]; i++)
        context->error[i] = (char)((unsigned char)message[i] < ' ' ? '?' : message[i]);
    context->error[i] = '\0';
}

trispawn_status ts_report_fault(trispawn_context *context, uint64_t fault) {
    uint64_t index = fault >> TS_FAULT_KIND_BITS;
    switch ((ts_fault_kind)(fault % (1 << TS_FAULT_KIND_BITS))) {
    case TS_FAULT_NOT_FINITE:
        return ts_invalid(context, "triangle %" PRIu64 " has a value that is NaN or infinite",
                          index);
    case TS_FAULT_TOO_FAR:
        return ts_invalid(context, "triangle %" PRIu64 " reaches past the limit of %d px", index,
                          TRISPAWN_MAX_REACH);
    case TS_FAULT_TOO_MANY_WRAPS:
        return ts_invalid(context, "triangle %" PRIu64 " is too large to wrap: over %d frames",
                          index, TRISPAWN_MAX_WRAPS);
    case TS_FAULT_NO_SHAPE:
        return ts_invalid(context,
                          "particle %" PRIu64 " is no shape: sides must be 0, 1 or 3 to %d, a star "
                          "has at most %d, and inner is from 0 to 1",
                          index, TRISPAWN_MAX_CORNERS, TRISPAWN_MAX_CORNERS / 2);
    default:
        return TRISPAWN_OK;
    }
}

trispawn_status ts_progress(trispawn_context *context, double done) {
    if (context->progress && context->progress(context->progress_user, done) != 0)
        return ts_fail(context, TRISPAWN_CANCELLED, "cancelled");
    return TRISPAWN_OK;
}
