/* Every call to the operating system is in this folder, and for Windows in windows/. Names of files
 * are UTF-8, or whatever bytes the system takes. Unless it says otherwise, a function that gives an
 * int gives 0 or an errno. */
#ifndef TS_CORE_OS_OS_H
#define TS_CORE_OS_OS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <trispawn/context.h>

#include "core/linkage.h"

TS_BEGIN_C

enum { TS_PATH_BYTES = 4096 };

/* Whether a name may start after path[at]; and the length of the root that a path starts with, or
 * 0. On Windows a root may also be a drive, as in C:\ or C:, or a share, as in \\server\share\. */
#ifdef _WIN32
static inline bool ts_ends_folder(const char *path, size_t at) {
    return path[at] == '/' || path[at] == '\\' || (at == 1 && path[at] == ':');
}
static inline size_t ts_root_length(const char *path) {
    if (path[0] && path[1] == ':')
        return 2 + ts_ends_folder(path, 2);
    size_t length = 0, slashes = !ts_ends_folder(path, 0) ? 0 : ts_ends_folder(path, 1) ? 4 : 1;
    while (slashes > 0 && path[length])
        slashes -= ts_ends_folder(path, length++);
    return length;
}
#else
static inline bool ts_ends_folder(const char *path, size_t at) {
    return path[at] == '/';
}
static inline size_t ts_root_length(const char *path) {
    return path[0] == '/';
}
#endif

/* ---- files.c ---- */

typedef enum ts_file_kind { TS_ABSENT, TS_REGULAR, TS_FOLDER, TS_DEVICE, TS_PIPE } ts_file_kind;

typedef struct ts_file_info {
    ts_file_kind kind; /* errno says why one is absent */
    uint64_t bytes;
    uint64_t identity[2];
} ts_file_info;

ts_file_info ts_inspect(const char *path);
ts_file_info ts_inspect_open(FILE *file);
/* NULL, with errno, on failure. */
FILE *ts_open_to_read(const char *path);
/* Gives the last bytes of an open file, and returns how many it has of those wanted. */
size_t ts_read_tail(FILE *file, void *tail, size_t bytes);
/* With those above it. *made, unless it is NULL, says whether it was missing. */
int ts_make_folder(const char *path, bool *made);
/* A file, or an empty folder. */
void ts_remove(const char *path);
int ts_rename(const char *from, const char *to);
/* Calls `visit` for each entry but "." and "..", in no order, while it returns true. */
int ts_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user);
/* The folder that holds `path`, from the root, with no links, in the disk's own letter case, and
 * with forward slashes, one of them at its end. It need not exist. */
int ts_folder_of(const char *path, char folder[TS_PATH_BYTES]);
/* These return once a file's or a folder's own bytes, or all of its file system, are on the disk.
 */
int ts_sync(const char *path);
int ts_sync_file_system(const char *path);

/* An advisory lock on a file or folder. Where the file system has none, every one is granted. */
typedef struct ts_lock {
    intptr_t handle;
} ts_lock;
ts_lock ts_open_lock(const char *path);
/* False if another holds it, and then this one may have lost what it held. */
bool ts_try_lock(ts_lock lock, bool exclusive);
void ts_close_lock(ts_lock lock);

/* ---- staged.c: a file that takes its name only when it is whole ---- */

typedef struct ts_staged {
    intptr_t file;
    bool nameless;              /* it vanishes with the process */
    char hidden[TS_PATH_BYTES]; /* the name that it has for now, or "" */
    char target[TS_PATH_BYTES]; /* the name that it will take, with links followed */
} ts_staged;

/* After a failure, too, it must be discarded; and that does no harm after the commit. */
int ts_stage(ts_staged *staged, const char *path);
int ts_write_staged(ts_staged *staged, const void *data, size_t bytes);
bool ts_staged_is_empty(const ts_staged *staged);
/* It reaches the disk first, if it replaces an older file. */
int ts_commit_staged(ts_staged *staged);
void ts_discard_staged(ts_staged *staged);
/* Whether a killed process may have left a file of this name. */
bool ts_is_staged_name(const char *name);

/* ---- machine.c and processor.c ---- */

/* The cores that it may run on, or fewer if its control groups grant it less time than that. */
uint32_t ts_usable_cores(void);
/* Whoever has one trispawn_simd has those below it. */
trispawn_simd ts_widest_simd(void);
/* NULL on failure. */
void *ts_allocate_aligned(size_t bytes);
void ts_free_aligned(void *data);
int ts_random_bits(uint64_t *bits);
/* Lets another thread have this core. */
void ts_yield(void);
/* It changes in the child of a fork. */
long ts_process_id(void);
/* Runs `start`, whose new threads leave every signal to the program's own. */
void ts_without_signals(void (*start)(void *user), void *user);

/* ---- libraries.c ---- */

/* NULL if the system lacks the library, or that lacks the function. The library stays loaded. */
void *ts_library_function(const char *library, const char *name);

/* ---- console.c and process.c, which only the command has ---- */

/* Makes a closed pipe and a file size limit errors of writing, and lets children be waited for. */
void ts_prepare_console(void);
/* From now on Ctrl-C and its like only set a flag, and end a read or write that waits. A second
 * one kills. */
void ts_catch_interruptions(void);
bool ts_interrupted(void);
/* Ends the process as that interruption would have, which also stops a shell's loop. */
void ts_die_if_interrupted(void);
bool ts_is_terminal(FILE *stream);
/* Unbuffered. It gives up after an interruption. */
int ts_write_stream(FILE *stream, const void *data, size_t bytes);
/* Lets a pipe hold more, for fewer switches between its ends. */
void ts_widen_pipe(FILE *stream);
/* From some moment, and never backwards. */
double ts_seconds(void);
void ts_sleep(double seconds);

typedef struct ts_process {
    intptr_t id;
    FILE *input, *output; /* its stdin; its stdout and stderr together */
} ts_process;

/* `words` ends with NULL. With a `file`, a name by which the program can write it is added. */
int ts_start_process(ts_process *process, const char *const *words, ts_staged *file);
/* Waits for it, or first kills it, and says whether it succeeded. The streams stay open. */
bool ts_end_process(const ts_process *process, bool kills);

TS_END_C

#endif
