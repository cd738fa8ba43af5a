#include "core/os/os.h"

#include <dlfcn.h>

void *ts_library_function(const char *library, const char *name) {
    void *loaded = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    return loaded ? dlsym(loaded, name) : NULL;
}
