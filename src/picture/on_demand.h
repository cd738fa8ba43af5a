/* Libraries that are loaded when a picture needs them. Linking libtiff and libheif, with all that
 * they bring, would double the time of a small run. */
#ifndef TS_PICTURE_ON_DEMAND_H
#define TS_PICTURE_ON_DEMAND_H

#include "core/os/os.h"
#include "picture/decode.h"

/* For a list of functions: the members of a struct, and the statements that fill in one named
 * `api` from the file LIBRARY, clearing `found` if any is missing. */
#define TS_FUNCTION_MEMBER(name) __typeof__(name) *(name);
#define TS_FIND_FUNCTION(name)                                                                     \
    api->name = (__typeof__(name) *)ts_library_function(LIBRARY, #name);                           \
    found = found && api->name;

static inline trispawn_status ts_lacks_library(const ts_picture_file *file, const char *formats,
                                               const char *library) {
    return ts_fail(file->context, TRISPAWN_ERROR_UNAVAILABLE,
                   "cannot read %s: %s needs %s, which is not installed or is too old", file->path,
                   formats, library);
}

#endif
