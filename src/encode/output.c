/* Files that appear whole or not at all. The data goes to a file with no name (O_TMPFILE), which
 * vanishes with a killed process, and is linked into place at the end. A file system without those,
 * such as NFS, gets a hidden name and a rename. Devices and pipes are written as they are. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/files.h"
#include "core/request.h"

enum { MAX_LINKS = 40 };

struct trispawn_output {
    int file;
    int error;             /* the errno of a failed write, which the commit repeats */
    bool nameless;         /* the file is an O_TMPFILE */
    char hidden[PATH_MAX]; /* the name that the file has for now, or "" */
    char target[PATH_MAX]; /* the name that it will take, with links followed */
    char path[];           /* as the caller gave it */
};

/* The static functions return 0 or an errno. */

/* Names `name` in the folder of `beside`. `to` holds PATH_MAX. */
static int sibling(char *to, const char *beside, const char *name) {
    int length = snprintf(to, PATH_MAX, "%.*s%s", ts_folder_length(beside), beside, name);
    return length < PATH_MAX ? 0 : ENAMETOOLONG;
}

/* Such a path stands for a file that is open already, as /dev/stdout does. */
static bool names_a_descriptor(const char *path) {
    return strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static int follow_links(char *path) {
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX], next[PATH_MAX];
        ssize_t length = names_a_descriptor(path) ? -1 : readlink(path, link, sizeof link - 1);
        if (length < 0)
            return 0;
        link[length] = '\0';
        if (sibling(next, link[0] == '/' ? "" : path, link) != 0)
            return ENAMETOOLONG;
        memcpy(path, next, strlen(next) + 1);
    }
    return ELOOP;
}

static int choose_hidden_name(const trispawn_output *output, char *to) {
    uint64_t tag;
    char name[40];
    if (getentropy(&tag, sizeof tag) != 0)
        return errno;
    (void)snprintf(name, sizeof name, ".trispawn-%016" PRIx64 ".part", tag);
    return sibling(to, output->target, name);
}

static int create(trispawn_output *output) {
    char name[PATH_MAX];
    if (sibling(name, output->target, ".") != 0)
        return ENAMETOOLONG;
    if (access("/proc/self/fd", X_OK) == 0)
        output->file = open(name, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    output->nameless = output->file >= 0;
    if (output->nameless)
        return 0;
    int error = choose_hidden_name(output, name);
    if (error)
        return error;
    output->file = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (output->file < 0)
        return errno;
    memcpy(output->hidden, name, strlen(name) + 1);
    return 0;
}

static int begin(trispawn_output *output) {
    int error = sibling(output->target, "", output->path);
    if (!error)
        error = follow_links(output->target);
    if (error)
        return error;
    struct stat old;
    if (stat(output->target, &old) != 0)
        return errno == ENOENT && output->target[ts_folder_length(output->target)] ? create(output)
                                                                                   : errno;
    if (!S_ISREG(old.st_mode) || names_a_descriptor(output->target)) {
        output->file = open(output->target, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
        return output->file < 0 ? errno : 0;
    }
    /* A rename would replace even a file that its owner has protected. */
    if (access(output->target, W_OK) != 0)
        return errno;
    error = create(output);
    if (!error)
        (void)fchmod(output->file, old.st_mode & 0777); /* not every file system has modes */
    return error;
}

/* A link cannot replace a file, so over an older one it goes by way of a hidden name. */
static int link_nameless(trispawn_output *output) {
    char self[40], name[PATH_MAX];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", output->file);
    if (linkat(AT_FDCWD, self, AT_FDCWD, output->target, AT_SYMLINK_FOLLOW) == 0)
        return 0;
    int error = errno == EEXIST ? choose_hidden_name(output, name) : errno;
    if (error)
        return error;
    if (linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0)
        return errno;
    memcpy(output->hidden, name, strlen(name) + 1);
    return 0;
}

static int finish(trispawn_output *output) {
    int error = output->nameless ? link_nameless(output) : 0;
    /* NFS may report a full disk only now. */
    if (close(output->file) != 0 && !error)
        error = errno;
    output->file = -1;
    if (error || !output->hidden[0])
        return error;
    if (rename(output->hidden, output->target) != 0)
        return errno;
    output->hidden[0] = '\0';
    return 0;
}

static trispawn_status report(trispawn_context *context, const trispawn_output *output, int error) {
    if (!error)
        return TRISPAWN_OK;
    return ts_fail(context, TRISPAWN_ERROR_FILE, "cannot write %s: %s", output->path,
                   error == ENOENT ? "its folder does not exist" : strerror(error));
}

trispawn_status trispawn_output_open(trispawn_context *context, const char *path,
                                     trispawn_output **output) {
    if (output)
        *output = NULL;
    TS_TRY(ts_enter(context));
    if (!path || !output)
        return ts_invalid(context, "%s is NULL", path ? "output" : "path");
    if (!path[0])
        return ts_invalid(context, "the output's path is empty");
    size_t path_bytes = strlen(path) + 1;
    trispawn_output *made = calloc(1, sizeof *made + path_bytes);
    if (!made)
        return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory");
    made->file = -1;
    memcpy(made->path, path, path_bytes);
    trispawn_status status = report(context, made, begin(made));
    if (status == TRISPAWN_OK)
        *output = made;
    else
        trispawn_output_discard(made);
    return status;
}

trispawn_status trispawn_output_write(trispawn_context *context, trispawn_output *output,
                                      const void *data, size_t bytes) {
    TS_TRY(ts_enter(context));
    if (!output || (!data && bytes > 0))
        return ts_invalid(context, "%s is NULL", output ? "data" : "output");
    for (size_t done = 0; done < bytes && !output->error;) {
        ssize_t written = write(output->file, (const char *)data + done, bytes - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            output->error = written == 0 ? ENOSPC : errno;
    }
    return report(context, output, output->error);
}

trispawn_status trispawn_output_commit(trispawn_context *context, trispawn_output *output) {
    trispawn_status status = ts_enter(context);
    if (status == TRISPAWN_OK)
        status = output ? report(context, output, output->error ? output->error : finish(output))
                        : ts_invalid(context, "output is NULL");
    trispawn_output_discard(output);
    return status;
}

void trispawn_output_discard(trispawn_output *output) {
    if (output && output->file >= 0)
        (void)close(output->file);
    if (output && output->hidden[0])
        (void)unlink(output->hidden);
    free(output);
}
