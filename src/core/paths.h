/* The names of files. */
#ifndef TS_CORE_PATHS_H
#define TS_CORE_PATHS_H

#include <errno.h>
#include <string.h>

#include "core/context.h"
#include "core/os/os.h"

/* Reports errno. */
static inline trispawn_status ts_cannot_read(trispawn_context *context, const char *path) {
    return ts_fail(context, errno == ENOMEM ? TRISPAWN_ERROR_MEMORY : TRISPAWN_ERROR_FILE,
                   "cannot read %s: %s", path, strerror(errno));
}

/* `error` is 0 or an errno. */
static inline trispawn_status ts_check_writing(trispawn_context *context, const char *path,
                                               int error) {
    if (!error)
        return TRISPAWN_OK;
    return ts_fail(context, TRISPAWN_ERROR_FILE, "cannot write %s: %s", path,
                   error == ENOENT ? "its folder does not exist" : strerror(error));
}

static inline bool ts_are_one_file(const char *a, const char *b) {
    ts_file_info first = ts_inspect(a), second = ts_inspect(b);
    return first.kind == TS_REGULAR &&
           memcmp(first.identity, second.identity, sizeof first.identity) == 0;
}

/* Of the path up to its last slash, which is included. */
static inline int ts_folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !ts_ends_folder(path, length - 1))
        length--;
    return (int)length;
}

/* What follows the last dot of the last name, or else the path's end. */
static inline const char *ts_extension_of(const char *path) {
    const char *dot = strrchr(path + ts_folder_length(path), '.');
    return dot ? dot + 1 : path + strlen(path);
}

/* Names `name` in the folder of `beside`. False if that is too long. */
static inline bool ts_path_beside(char to[TS_PATH_BYTES], const char *beside, const char *name) {
    int folder = ts_root_length(name) ? 0 : ts_folder_length(beside);
    return snprintf(to, TS_PATH_BYTES, "%.*s%s", folder, beside, name) < TS_PATH_BYTES;
}

#endif
