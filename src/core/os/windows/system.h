/* What this folder's files share. They are os.h for Windows, each in place of its namesake in the
 * folder above. */
#ifndef TS_CORE_OS_WINDOWS_SYSTEM_H
#define TS_CORE_OS_WINDOWS_SYSTEM_H

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <windows.h>

#include "core/os/os.h"

/* Errors that have no errno of their own. strerror knows them. */
enum { TS_ERROR_BAD_NAME = 1000, TS_ERROR_NOT_UTF8, TS_ERROR_IN_USE };

/* Our files never keep another program from reading, renaming or deleting them. */
enum { TS_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* A path from the root in UTF-16, after the \\?\ that lifts the limit of 260 characters. */
typedef struct ts_wide_path {
    wchar_t text[TS_PATH_BYTES + 16];
} ts_wide_path;

/* GetLastError as an errno. */
int ts_last_error(void);
int ts_widen_path(ts_wide_path *wide, const char *path);
/* With forward slashes, and without the \\?\. */
int ts_narrow_path(char path[TS_PATH_BYTES], const ts_wide_path *wide);
/* Opens a file or a folder that exists. /dev/null, /dev/stdin and /dev/stdout are as on Linux. */
int ts_open_handle(HANDLE *handle, const char *path, DWORD access);
/* The stream takes over the handle, which is closed on failure. */
FILE *ts_stream_of(HANDLE handle, bool writes);
/* Returns once the file's bytes are on the disk, if its file system can promise that. */
int ts_flush(HANDLE file);
/* Gives an open file another name, in place of any file that has it. It needs DELETE access. */
int ts_rename_open(HANDLE file, const char *path);

/* Lets another program write a staged file by its hidden name. It then outlives a killed process.
 */
int ts_lend_staged(ts_staged *staged);

#endif
