/* The data goes to a file with a hidden name that is marked for deletion, so that it vanishes with
 * a killed process. At the end it loses the mark, and is renamed. Devices and pipes are written as
 * they are. */
#include <inttypes.h>

#include "core/os/windows/system.h"
#include "core/paths.h"

static const char PREFIX[] = ".trispawn-", SUFFIX[] = ".part";
enum { TAG_DIGITS = 16 };

bool ts_is_staged_name(const char *name) {
    size_t suffix_at = sizeof PREFIX - 1 + TAG_DIGITS;
    return strncmp(name, PREFIX, sizeof PREFIX - 1) == 0 && strlen(name) > suffix_at &&
           strcmp(name + suffix_at, SUFFIX) == 0;
}

static bool mark_for_deletion(const ts_staged *staged, bool deletes) {
    FILE_DISPOSITION_INFO mark = {deletes};
    return SetFileInformationByHandle((HANDLE)staged->file, FileDispositionInfo, &mark,
                                      sizeof mark);
}

static int create(ts_staged *staged) {
    uint64_t tag;
    char name[40], path[TS_PATH_BYTES];
    ts_wide_path wide;
    int error = ts_random_bits(&tag);
    (void)snprintf(name, sizeof name, "%s%016" PRIx64 "%s", PREFIX, tag, SUFFIX);
    if (!error)
        error =
            ts_path_beside(path, staged->target, name) ? ts_widen_path(&wide, path) : ENAMETOOLONG;
    if (error)
        return error;
    staged->file = (intptr_t)CreateFileW(wide.text, GENERIC_WRITE | DELETE, TS_SHARE_ALL, NULL,
                                         CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    if (staged->file == -1)
        return ts_last_error();
    memcpy(staged->hidden, path, strlen(path) + 1);
    staged->nameless = mark_for_deletion(staged, true);
    return 0;
}

/* It follows a link. Opening the file to write refuses one that its owner has protected. */
static int prepare_to_replace(ts_staged *staged) {
    HANDLE old;
    ts_wide_path final;
    int error = ts_open_handle(&old, staged->target, GENERIC_WRITE);
    if (error)
        return error == TS_ERROR_IN_USE ? 0 : error; /* it may be free by the end */
    DWORD length = GetFinalPathNameByHandleW(old, final.text, TS_PATH_BYTES, 0);
    (void)CloseHandle(old);
    return length > 0 && length < TS_PATH_BYTES ? ts_narrow_path(staged->target, &final) : 0;
}

int ts_stage(ts_staged *staged, const char *path) {
    staged->file = -1;
    staged->nameless = false;
    staged->hidden[0] = '\0';
    if (!ts_path_beside(staged->target, "", path))
        return ENAMETOOLONG;
    ts_file_kind kind = ts_inspect(path).kind;
    if (kind == TS_ABSENT)
        return errno == ENOENT && path[ts_folder_length(path)] ? create(staged) : errno;
    if (kind == TS_FOLDER)
        return EISDIR;
    if (kind != TS_REGULAR || strcmp(path, "/dev/stdout") == 0) {
        HANDLE device;
        int error = ts_open_handle(&device, path, GENERIC_WRITE);
        staged->file = (intptr_t)device;
        return error;
    }
    int error = prepare_to_replace(staged);
    return error ? error : create(staged);
}

int ts_write_staged(ts_staged *staged, const void *data, size_t bytes) {
    enum { MOST_BYTES = 16 << 20 }; /* a share refuses much more at once */
    DWORD written = 0;
    for (size_t done = 0; done < bytes; done += written) {
        if (!WriteFile((HANDLE)staged->file, (const char *)data + done,
                       (DWORD)TS_MIN(bytes - done, MOST_BYTES), &written, NULL))
            return ts_last_error();
        if (written == 0)
            return ENOSPC;
    }
    return 0;
}

bool ts_staged_is_empty(const ts_staged *staged) {
    LARGE_INTEGER bytes;
    return *staged->hidden && GetFileSizeEx((HANDLE)staged->file, &bytes) && bytes.QuadPart == 0;
}

/* Nothing can open a file that is marked, and few programs one that another may delete. */
int ts_lend_staged(ts_staged *staged) {
    if (!*staged->hidden)
        return 0;
    if (staged->nameless && !mark_for_deletion(staged, false))
        return ts_last_error();
    HANDLE plain;
    int error = ts_open_handle(&plain, staged->hidden, GENERIC_WRITE);
    (void)CloseHandle((HANDLE)staged->file);
    staged->file = (intptr_t)plain;
    staged->nameless = false;
    return error;
}

static int take_name(ts_staged *staged) {
    HANDLE file = (HANDLE)staged->file;
    int error = ts_inspect(staged->target).kind == TS_ABSENT ? 0 : ts_flush(file);
    if (error)
        return error;
    if (!staged->nameless)
        return ts_rename(staged->hidden, staged->target);
    return mark_for_deletion(staged, false) ? ts_rename_open(file, staged->target)
                                            : ts_last_error();
}

int ts_commit_staged(ts_staged *staged) {
    int error = *staged->hidden ? take_name(staged) : 0;
    if (!error)
        staged->hidden[0] = '\0';
    if (!CloseHandle((HANDLE)staged->file) && !error)
        error = ts_last_error();
    staged->file = -1;
    return error;
}

void ts_discard_staged(ts_staged *staged) {
    if (staged->file != -1)
        (void)CloseHandle((HANDLE)staged->file);
    if (staged->hidden[0])
        ts_remove(staged->hidden);
}
