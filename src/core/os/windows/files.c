#include <io.h>
#include <stdlib.h>
#include <wchar.h>

#include "core/os/windows/system.h"
#include "core/paths.h"

static ts_file_info absent(int error) {
    errno = error;
    return (ts_file_info){TS_ABSENT, 0, {0, 0}};
}

static ts_file_info info_of(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION about;
    DWORD type = GetFileType(file);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE)
        return (ts_file_info){type == FILE_TYPE_CHAR ? TS_DEVICE : TS_PIPE, 0, {0, 0}};
    if (!GetFileInformationByHandle(file, &about))
        return absent(ts_last_error());
    return (ts_file_info){
        about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? TS_FOLDER : TS_REGULAR,
        (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
        {about.dwVolumeSerialNumber, (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow}};
}

ts_file_info ts_inspect(const char *path) {
    if (_strnicmp(path, "\\\\.\\pipe\\", 9) == 0) /* to open it would use it up */
        return (ts_file_info){TS_PIPE, 0, {0, 0}};
    HANDLE file;
    int error = ts_open_handle(&file, path, FILE_READ_ATTRIBUTES);
    if (error)
        return absent(error);
    ts_file_info about = info_of(file);
    (void)CloseHandle(file);
    return about;
}

ts_file_info ts_inspect_open(FILE *file) {
    return info_of((HANDLE)_get_osfhandle(_fileno(file)));
}

FILE *ts_open_to_read(const char *path) {
    HANDLE file;
    int error = ts_open_handle(&file, path, GENERIC_READ);
    if (!error && info_of(file).kind == TS_FOLDER) {
        (void)CloseHandle(file);
        error = EISDIR;
    }
    errno = error;
    return error ? NULL : ts_stream_of(file, false);
}

size_t ts_read_tail(FILE *file, void *tail, size_t bytes) {
    uint64_t size = ts_inspect_open(file).bytes;
    int64_t place = ftello64(file);
    bytes = TS_MIN(bytes, size);
    bool read = fseeko64(file, (int64_t)(size - bytes), SEEK_SET) == 0 &&
                fread(tail, 1, bytes, file) == bytes;
    return fseeko64(file, place, SEEK_SET) == 0 && read ? bytes : 0;
}

static int make_with_parents(wchar_t *path) {
    int error = CreateDirectoryW(path, NULL) ? 0 : ts_last_error();
    if (error && error != ENOENT && GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES)
        return EEXIST; /* a drive's root answers that access is denied */
    wchar_t *slash = wcsrchr(path, '\\');
    if (error != ENOENT || slash - path < 7)
        return error;
    *slash = '\0';
    error = make_with_parents(path);
    *slash = '\\';
    if (!slash[1] || (error && error != EEXIST))
        return error;
    return CreateDirectoryW(path, NULL) ? 0 : ts_last_error();
}

int ts_make_folder(const char *path, bool *made) {
    ts_wide_path wide;
    int error = ts_widen_path(&wide, path);
    if (!error)
        error = make_with_parents(wide.text);
    if (made)
        *made = !error;
    return error == EEXIST ? 0 : error;
}

void ts_remove(const char *path) {
    ts_wide_path wide;
    if (ts_widen_path(&wide, path) == 0 && !DeleteFileW(wide.text))
        (void)RemoveDirectoryW(wide.text);
}

int ts_rename(const char *from, const char *to) {
    HANDLE file;
    int error = ts_open_handle(&file, from, DELETE);
    if (error)
        return error;
    error = ts_rename_open(file, to);
    (void)CloseHandle(file);
    return error;
}

int ts_list_folder(const char *path, bool (*visit)(void *user, const char *name), void *user) {
    ts_wide_path pattern;
    WIN32_FIND_DATAW entry;
    ts_file_kind kind = ts_inspect(path).kind;
    int error = kind == TS_ABSENT   ? errno
                : kind != TS_FOLDER ? ENOTDIR
                                    : ts_widen_path(&pattern, path);
    if (error)
        return error;
    wcscat(pattern.text, pattern.text[wcslen(pattern.text) - 1] == '\\' ? L"*" : L"\\*");
    HANDLE listing =
        FindFirstFileExW(pattern.text, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
    if (listing == INVALID_HANDLE_VALUE) /* an empty drive has not even "." */
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : ts_last_error();
    for (bool more = true; more;) {
        char name[3 * MAX_PATH];
        (void)WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !visit(user, name))
            break;
        more = FindNextFileW(listing, &entry);
        error = more || GetLastError() == ERROR_NO_MORE_FILES ? 0 : ts_last_error();
    }
    (void)FindClose(listing);
    return error;
}

/* Gives the part of a folder's path that exists its true name. The path has no slash at its end. */
static void resolve(ts_wide_path *path) {
    ts_wide_path known = *path, final;
    for (wchar_t *end = wcschr(known.text, '\0'); end - known.text > 4;
         end = wcsrchr(known.text, '\\')) {
        const wchar_t *rest = path->text + (end - known.text);
        wcscpy(end, L"\\");
        HANDLE folder = CreateFileW(known.text, FILE_READ_ATTRIBUTES, TS_SHARE_ALL, NULL,
                                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
        *end = '\0';
        if (folder == INVALID_HANDLE_VALUE)
            continue;
        DWORD length = GetFinalPathNameByHandleW(folder, final.text, TS_PATH_BYTES, 0);
        (void)CloseHandle(folder);
        if (length > 0 && length + wcslen(rest) < TS_PATH_BYTES) {
            wcscpy(final.text + length - (final.text[length - 1] == '\\'), rest);
            *path = final;
        }
        return;
    }
}

int ts_folder_of(const char *path, char folder[TS_PATH_BYTES]) {
    ts_wide_path wide;
    int error = ts_path_beside(folder, path, "_") ? ts_widen_path(&wide, folder) : ENAMETOOLONG;
    if (error)
        return error;
    *wcsrchr(wide.text, '\\') = '\0';
    resolve(&wide);
    wcscat(wide.text, L"\\");
    return ts_narrow_path(folder, &wide);
}

/* Only a file that may be written can be flushed, and the file system logs its folders itself. */
int ts_sync(const char *path) {
    HANDLE file;
    if (ts_inspect(path).kind != TS_REGULAR || ts_open_handle(&file, path, GENERIC_WRITE) != 0)
        return 0;
    int error = ts_flush(file);
    (void)CloseHandle(file);
    return error;
}

typedef struct syncing {
    const char *folder;
    int error;
} syncing;

static bool sync_entry(void *user, const char *name) {
    syncing *self = user;
    char path[TS_PATH_BYTES];
    if (strspn(name, "0123456789") < 3 &&
        snprintf(path, sizeof path, "%s/%s", self->folder, name) < TS_PATH_BYTES)
        self->error = ts_sync(path);
    return !self->error;
}

/* Only an administrator may flush a volume, and a flush for each picture would take longer than
 * making it. So this leaves the numbered files, which a run that resumes checks and makes again. */
int ts_sync_file_system(const char *path) {
    syncing self = {path, 0};
    int error = ts_list_folder(path, sync_entry, &self);
    return error ? error : self.error;
}

/* Windows's locks bar reading and writing, so a file's is on a byte far past its end. A folder can
 * have none; its lock, which is always exclusive, is a file in it that vanishes when it is closed.
 */
typedef struct held_lock {
    HANDLE file;
    ts_wide_path stand_in; /* "" for a file */
} held_lock;

ts_lock ts_open_lock(const char *path) {
    char inside[TS_PATH_BYTES];
    held_lock *lock = calloc(1, sizeof *lock);
    if (!lock)
        return (ts_lock){-1};
    lock->file = INVALID_HANDLE_VALUE;
    if (ts_inspect(path).kind != TS_FOLDER)
        (void)ts_open_handle(&lock->file, path, GENERIC_READ);
    else if (snprintf(inside, sizeof inside, "%s/.trispawn-lock", path) < TS_PATH_BYTES)
        (void)ts_widen_path(&lock->stand_in, inside);
    return (ts_lock){(intptr_t)lock};
}

/* Access is denied for a moment while the last holder's file vanishes, and for good in a folder
 * that may only be read. */
static bool try_folder_lock(held_lock *lock) {
    for (int tries = 0; tries < 20 && lock->file == INVALID_HANDLE_VALUE; tries++) {
        lock->file = CreateFileW(lock->stand_in.text, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS,
                                 FILE_FLAG_DELETE_ON_CLOSE, NULL);
        if (GetLastError() != ERROR_ACCESS_DENIED)
            return GetLastError() != ERROR_SHARING_VIOLATION;
        Sleep(10);
    }
    return true;
}

bool ts_try_lock(ts_lock lock, bool exclusive) {
    held_lock *held = (held_lock *)lock.handle;
    if (lock.handle == -1)
        return true;
    if (*held->stand_in.text)
        return try_folder_lock(held);
    OVERLAPPED place = {.OffsetHigh = 1 << 30};
    DWORD how = LOCKFILE_FAIL_IMMEDIATELY | (exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    (void)UnlockFileEx(held->file, 0, 1, 0, &place);
    return LockFileEx(held->file, how, 0, 1, 0, &place) || GetLastError() != ERROR_LOCK_VIOLATION;
}

void ts_close_lock(ts_lock lock) {
    held_lock *held = (held_lock *)lock.handle;
    if (lock.handle == -1)
        return;
    if (held->file != INVALID_HANDLE_VALUE)
        (void)CloseHandle(held->file);
    free(held);
}
