/* The data goes to a file with no name (O_TMPFILE), which vanishes with a killed process, and is
 * linked into place at the end. A file system without those, such as NFS, gets a hidden name and a
 * rename. Devices and pipes are written as they are. */
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/paths.h"

enum { MAX_LINKS = 40 };

/* Such a path stands for a file that is open already, as /dev/stdout does. */
static bool names_a_descriptor(const char *path) {
    return strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static int follow_links(char *path) {
    for (int links = 0; links < MAX_LINKS; links++) {
        char link[TS_PATH_BYTES], next[TS_PATH_BYTES];
        ssize_t length = names_a_descriptor(path) ? -1 : readlink(path, link, sizeof link - 1);
        if (length < 0)
            return 0;
        link[length] = '\0';
        if (!ts_path_beside(next, path, link))
            return ENAMETOOLONG;
        memcpy(path, next, strlen(next) + 1);
    }
    return ELOOP;
}

bool ts_is_staged_name(const char *name) {
    return fnmatch(".trispawn-????????????????.part", name, 0) == 0;
}

static int choose_hidden_name(const ts_staged *staged, char *to) {
    uint64_t tag;
    char name[40];
    int error = ts_random_bits(&tag);
    (void)snprintf(name, sizeof name, ".trispawn-%016" PRIx64 ".part", tag);
    return error || ts_path_beside(to, staged->target, name) ? error : ENAMETOOLONG;
}

static int create(ts_staged *staged) {
    char name[TS_PATH_BYTES];
    if (!ts_path_beside(name, staged->target, "."))
        return ENAMETOOLONG;
    if (access("/proc/self/fd", X_OK) == 0)
        staged->file = open(name, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    staged->nameless = staged->file >= 0;
    if (staged->nameless)
        return 0;
    int error = choose_hidden_name(staged, name);
    if (error)
        return error;
    staged->file = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (staged->file < 0)
        return errno;
    memcpy(staged->hidden, name, strlen(name) + 1);
    return 0;
}

int ts_stage(ts_staged *staged, const char *path) {
    char *target = staged->target;
    staged->file = -1;
    staged->nameless = false;
    staged->hidden[0] = '\0';
    int error = ts_path_beside(target, "", path) ? follow_links(target) : ENAMETOOLONG;
    if (error)
        return error;
    struct stat old;
    if (stat(target, &old) != 0)
        return errno == ENOENT && target[ts_folder_length(target)] ? create(staged) : errno;
    if (!S_ISREG(old.st_mode) || names_a_descriptor(target)) {
        staged->file = open(target, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
        return staged->file < 0 ? errno : 0;
    }
    /* A rename would replace even a file that its owner has protected. */
    if (access(target, W_OK) != 0)
        return errno;
    error = create(staged);
    if (!error) /* not every file system has modes */
        (void)fchmod((int)staged->file, old.st_mode & 0777);
    return error;
}

int ts_write_staged(ts_staged *staged, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t written = write((int)staged->file, (const char *)data + done, bytes - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            return written == 0 ? ENOSPC : errno;
    }
    return 0;
}

bool ts_staged_is_empty(const ts_staged *staged) {
    struct stat about;
    return fstat((int)staged->file, &about) == 0 && S_ISREG(about.st_mode) && about.st_size == 0;
}

/* A link cannot replace a file, so over an older one it goes by way of a hidden name. */
static int link_nameless(ts_staged *staged) {
    char self[40], name[TS_PATH_BYTES];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", (int)staged->file);
    if (linkat(AT_FDCWD, self, AT_FDCWD, staged->target, AT_SYMLINK_FOLLOW) == 0)
        return 0;
    int error = errno == EEXIST ? choose_hidden_name(staged, name) : errno;
    if (error)
        return error;
    if (linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW) != 0)
        return errno;
    memcpy(staged->hidden, name, strlen(name) + 1);
    return 0;
}

int ts_commit_staged(ts_staged *staged) {
    int error = staged->nameless ? link_nameless(staged) : 0;
    bool replaces = staged->hidden[0] && access(staged->target, F_OK) == 0;
    if (!error && replaces && fsync((int)staged->file) != 0 && errno != EINVAL)
        error = errno;
    /* NFS may report a full disk only now. */
    if (close((int)staged->file) != 0 && !error)
        error = errno;
    staged->file = -1;
    if (!error && staged->hidden[0])
        error = ts_rename(staged->hidden, staged->target);
    if (!error)
        staged->hidden[0] = '\0';
    return error;
}

void ts_discard_staged(ts_staged *staged) {
    if (staged->file >= 0)
        (void)close((int)staged->file);
    if (staged->hidden[0])
        (void)unlink(staged->hidden);
}
