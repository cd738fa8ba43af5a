/* What a context tells its caller: error messages and progress. */
#include <stdarg.h>
#include <stdio.h>

#include "core/context.h"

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

trispawn_status ts_progress(trispawn_context *context, double done) {
    if (context->progress && context->progress(context->progress_user, done) != 0)
        return ts_fail(context, TRISPAWN_CANCELLED, "cancelled");
    return TRISPAWN_OK;
}
