/* What this process may use of the machine: its cores, memory and entropy. */
#include <malloc.h>

#include "core/os/windows/system.h"
#include "core/scratch.h"

#include <bcrypt.h> /* after windows.h */

/* The mask is that of one group of up to 64 cores. A process that has all of its group has, from
 * Windows 11, the other groups too. */
uint32_t ts_usable_cores(void) {
    DWORD_PTR own = 0, all = 0;
    (void)GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    DWORD cores = own == all ? GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)
                             : (DWORD)__builtin_popcountll(own);
    return TS_MIN(TS_MAX(cores, 1), TRISPAWN_MAX_THREADS);
}

void *ts_allocate_aligned(size_t bytes) {
    return _aligned_malloc(TS_MAX(bytes, 1), TS_CACHE_LINE);
}

void ts_free_aligned(void *data) {
    _aligned_free(data);
}

int ts_random_bits(uint64_t *bits) {
    return BCryptGenRandom(NULL, (void *)bits, sizeof *bits, BCRYPT_USE_SYSTEM_PREFERRED_RNG) ? EIO
                                                                                              : 0;
}

long ts_process_id(void) {
    return (long)GetCurrentProcessId();
}

/* Ctrl-C has a thread of its own. */
void ts_without_signals(void (*start)(void *user), void *user) {
    start(user);
}

void ts_yield(void) {
    (void)SwitchToThread();
}
