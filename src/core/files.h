/* What all code that opens files by name needs. */
#ifndef TS_CORE_FILES_H
#define TS_CORE_FILES_H

#include <errno.h>
#include <string.h>

#include "core/context.h"

/* Reports errno. */
static inline trispawn_status ts_cannot_read(trispawn_context *context, const char *path) {
    return ts_fail(context, errno == ENOMEM ? TRISPAWN_ERROR_MEMORY : TRISPAWN_ERROR_FILE,
                   "cannot read %s: %s", path, strerror(errno));
}

/* Of the path up to its last slash, which is included. */
static inline int ts_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

#endif
