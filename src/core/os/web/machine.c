/* What a WebAssembly module has of the machine: one thread and no signals. Its files are
 * Emscripten's, in memory, so the rest of the folder above serves as it is. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/scratch.h"

uint32_t ts_usable_cores(void) {
    return 1;
}

void *ts_allocate_aligned(size_t bytes) {
    void *data;
    return posix_memalign(&data, TS_CACHE_LINE, bytes) == 0 ? data : NULL;
}

void ts_free_aligned(void *data) {
    free(data);
}

int ts_random_bits(uint64_t *bits) {
    return getentropy(bits, sizeof *bits) == 0 ? 0 : errno;
}

long ts_process_id(void) {
    return 1;
}

void ts_without_signals(void (*start)(void *user), void *user) {
    start(user);
}

void ts_yield(void) {}
