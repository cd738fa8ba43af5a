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

trispawn_status ts_progress(trispawn_context *context, double done) {
    if (context->progress && context->progress(context->progress_user, done) != 0)
        return ts_fail(context, TRISPAWN_CANCELLED, "cancelled");
    return TRISPAWN_OK;
}
