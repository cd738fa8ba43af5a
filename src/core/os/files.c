#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/paths.h"

static ts_file_info info_of(int failed, const struct stat *about) {
    if (failed)
        return (ts_file_info){TS_ABSENT, 0, {0, 0}};
    ts_file_kind kind = S_ISREG(about->st_mode)   ? TS_REGULAR
                        : S_ISDIR(about->st_mode) ? TS_FOLDER
                        : S_ISCHR(about->st_mode) ? TS_DEVICE
                                                  : TS_PIPE;
    return (ts_file_info){kind, (uint64_t)about->st_size, {about->st_dev, about->st_ino}};
}

ts_file_info ts_inspect(const char *path) {
    struct stat about;
    return info_of(stat(path, &about), &about);
}

ts_file_info ts_inspect_open(FILE *file) {
    struct stat about;
    return info_of(fstat(fileno(file), &about), &about);
}

FILE *ts_open_to_read(const char *path) {
    return fopen(path, "rbe");
}

size_t ts_read_tail(FILE *file, void *tail, size_t bytes) {
    uint64_t size = ts_inspect_open(file).bytes;
    bytes = TS_MIN(bytes, size);
    return pread(fileno(file), tail, bytes, (off_t)(size - bytes)) == (ssize_t)bytes ? bytes : 0;
}

int ts_make_folder(const char *path, bool *made) {
    int error = mkdir(path, 0777) == 0 ? 0 : errno;
    for (size_t end = 1; error == ENOENT && path[end - 1]; end++) {
        char above[TS_PATH_BYTES];
        if (path[end] && path[end] != '/')
            continue;
        (void)snprintf(above, sizeof above, "%.*s", (int)end, path);
        int own = mkdir(above, 0777) == 0 ? 0 : errno;
        if (!path[end] || (own && own != EEXIST))
            error = own;
    }
    if (made)
        *made = !error;
    return error == EEXIST ? 0 : error;
}

void ts_remove(const char *path) {
    (void)remove(path);
}

int ts_rename(const char *from, const char *to) {
    return rename(from, to) == 0 ? 0 : errno;
}

int ts_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user) {
    DIR *listing = opendir(path);
    if (!listing)
        return errno;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !visit(user, entry->d_name))
            break;
    (void)closedir(listing);
    return 0;
}

int ts_folder_of(const char *path, char folder[TS_PATH_BYTES]) {
    char known[TS_PATH_BYTES];
    const int whole = ts_folder_length(path);
    int length = whole;
    while (snprintf(known, sizeof known, "%.*s.", length, path), !realpath(known, folder)) {
        if (length == 0)
            return errno;
        for (length--; length > 0 && path[length - 1] != '/';)
            length--;
    }
    size_t used = strlen(folder);
    int added = snprintf(folder + used, TS_PATH_BYTES - used, "%s%.*s", used > 1 ? "/" : "",
                         whole - length, path + length);
    return used + (size_t)added < TS_PATH_BYTES ? 0 : ENAMETOOLONG;
}

/* A file system that cannot sync has nothing to lose by it. */
static int sync_with(int (*sync)(int), const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    int error = sync(file) == 0 || errno == EINVAL || errno == ENOSYS ? 0 : errno;
    (void)close(file);
    return error;
}

int ts_sync(const char *path) {
    return sync_with(fsync, path);
}

int ts_sync_file_system(const char *path) {
    return sync_with(syncfs, path);
}

/* NFS locks only what is open for writing. */
ts_lock ts_open_lock(const char *path) {
    int file = open(path, O_RDWR | O_CLOEXEC);
    return (ts_lock){file >= 0 ? file : open(path, O_RDONLY | O_CLOEXEC)};
}

bool ts_try_lock(ts_lock lock, bool exclusive) {
    return flock((int)lock.handle, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 ||
           errno != EWOULDBLOCK;
}

void ts_close_lock(ts_lock lock) {
    if (lock.handle >= 0)
        (void)close((int)lock.handle);
}
