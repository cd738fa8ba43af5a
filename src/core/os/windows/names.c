/* Windows's own forms of paths, handles and errors. */
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

#include "core/os/windows/system.h"

int ts_last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_NOT_READY:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS:
        return EEXIST;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
    case 1295: /* ERROR_DISK_QUOTA_EXCEEDED, which MinGW lacks */
        return ENOSPC;
    case ERROR_FILE_TOO_LARGE:
        return EFBIG;
    case ERROR_BROKEN_PIPE:
    case ERROR_PIPE_NOT_CONNECTED:
    case ERROR_NO_DATA:
        return EPIPE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_INVALID_HANDLE:
        return EBADF;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    case ERROR_OPERATION_ABORTED:
        return EINTR;
    case ERROR_INVALID_NAME:
        return TS_ERROR_BAD_NAME;
    case ERROR_NO_UNICODE_TRANSLATION:
        return TS_ERROR_NOT_UTF8;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return TS_ERROR_IN_USE;
    default:
        return EIO;
    }
}

static bool starts_with(const wchar_t *text, const wchar_t *start) {
    return wcsncmp(text, start, wcslen(start)) == 0;
}

int ts_widen_path(ts_wide_path *wide, const char *path) {
    wchar_t given[TS_PATH_BYTES], full[TS_PATH_BYTES];
    if (!*path)
        return ENOENT;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS,
                             strcmp(path, "/dev/null") == 0 ? "NUL" : path, -1, given,
                             TS_PATH_BYTES))
        return ts_last_error();
    DWORD length = GetFullPathNameW(given, TS_PATH_BYTES, full, NULL);
    if (length == 0 || length >= TS_PATH_BYTES)
        return length ? ENAMETOOLONG : ts_last_error();
    bool has_prefix = starts_with(full, L"\\\\.\\") || starts_with(full, L"\\\\?\\");
    bool is_share = !has_prefix && full[0] == '\\';
    wcscpy(wide->text, has_prefix ? L"" : is_share ? L"\\\\?\\UNC" : L"\\\\?\\");
    wcscat(wide->text, full + is_share);
    /* A colon after the drive's would name a hidden stream inside another file. */
    return wcslen(wide->text) > 6 && wcspbrk(wide->text + 6, L"<>:\"|?*") ? TS_ERROR_BAD_NAME : 0;
}

int ts_narrow_path(char path[TS_PATH_BYTES], const ts_wide_path *wide) {
    bool is_share = starts_with(wide->text, L"\\\\?\\UNC\\");
    bool is_drive = starts_with(wide->text, L"\\\\?\\") && wide->text[5] == ':';
    const wchar_t *text = wide->text + (is_share ? 6 : is_drive ? 4 : 0);
    if (!WideCharToMultiByte(CP_UTF8, 0, text, -1, path, TS_PATH_BYTES, NULL, NULL))
        return ts_last_error();
    if (is_share)
        path[0] = '/';
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return 0;
}

int ts_open_handle(HANDLE *handle, const char *path, DWORD access) {
    *handle = INVALID_HANDLE_VALUE;
    bool is_stdin = strcmp(path, "/dev/stdin") == 0;
    if (is_stdin || strcmp(path, "/dev/stdout") == 0) {
        HANDLE self = GetCurrentProcess();
        HANDLE stream = GetStdHandle(is_stdin ? STD_INPUT_HANDLE : STD_OUTPUT_HANDLE);
        return DuplicateHandle(self, stream, self, handle, 0, FALSE, DUPLICATE_SAME_ACCESS)
                   ? 0
                   : ts_last_error();
    }
    ts_wide_path wide;
    int error = ts_widen_path(&wide, path);
    if (error)
        return error;
    *handle = CreateFileW(wide.text, access, TS_SHARE_ALL, NULL, OPEN_EXISTING,
                          FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return *handle == INVALID_HANDLE_VALUE ? ts_last_error() : 0;
}

FILE *ts_stream_of(HANDLE handle, bool writes) {
    int number = _open_osfhandle((intptr_t)handle, _O_NOINHERIT | (writes ? _O_WRONLY : _O_RDONLY));
    FILE *stream = number < 0 ? NULL : _fdopen(number, writes ? "wb" : "rb");
    if (!stream) {
        (void)(number < 0 ? CloseHandle(handle) : _close(number));
        errno = EMFILE;
    }
    return stream;
}

int ts_flush(HANDLE file) {
    if (FlushFileBuffers(file) || GetLastError() == ERROR_INVALID_FUNCTION ||
        GetLastError() == ERROR_NOT_SUPPORTED)
        return 0;
    return ts_last_error();
}

/* An open file cannot be replaced, and a virus scanner or another shard may have it for a moment.
 */
int ts_rename_open(HANDLE file, const char *path) {
    enum { TRIES = 50, PAUSE_MS = 20 };
    union {
        FILE_RENAME_INFO info;
        char room[sizeof(FILE_RENAME_INFO) + sizeof(ts_wide_path)];
    } request = {.info.ReplaceIfExists = TRUE};
    ts_wide_path wide;
    int error = ts_widen_path(&wide, path);
    if (error)
        return error;
    DWORD bytes = request.info.FileNameLength = (DWORD)(wcslen(wide.text) * sizeof(wchar_t));
    memcpy(request.room + offsetof(FILE_RENAME_INFO, FileName), wide.text, bytes + sizeof(wchar_t));
    for (int tries = 0; tries < TRIES; tries++, Sleep(PAUSE_MS)) {
        if (SetFileInformationByHandle(file, FileRenameInfo, &request, sizeof request.info + bytes))
            return 0;
        error = ts_last_error();
        if (error != EACCES && error != TS_ERROR_IN_USE)
            return error;
    }
    return TS_ERROR_IN_USE;
}
