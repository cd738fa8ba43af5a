#include <wchar.h>

#include "core/os/windows/system.h"

/* Only a library beside our own file is taken, never one in the working folder or on PATH. */
void *ts_library_function(const char *library, const char *name) {
    extern IMAGE_DOS_HEADER __ImageBase;
    wchar_t path[TS_PATH_BYTES + MAX_PATH];
    DWORD length = GetModuleFileNameW((HMODULE)&__ImageBase, path, TS_PATH_BYTES);
    wchar_t *slash = length > 0 && length < TS_PATH_BYTES ? wcsrchr(path, '\\') : NULL;
    if (!slash || !MultiByteToWideChar(CP_UTF8, 0, library, -1, slash + 1, MAX_PATH))
        return NULL;
    HMODULE loaded = LoadLibraryExW(
        path, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return loaded ? (void *)GetProcAddress(loaded, name) : NULL;
}
