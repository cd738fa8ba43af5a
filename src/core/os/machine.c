/* What this process may use of the machine: its cores, memory and entropy. */
#include <errno.h>

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/scratch.h"

/* Leaves "" where there is no such file. */
static void read_text(const char *folder, const char *name, char *text, size_t capacity) {
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = length < PATH_MAX ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t bytes = file < 0 ? 0 : read(file, text, capacity - 1);
    text[TS_MAX(bytes, 0)] = '\0';
    if (file >= 0)
        (void)close(file);
}

/* Version 2 of control groups has "QUOTA PERIOD" in one file, and version 1 has a file for each. */
static uint32_t within_quota(uint32_t cores, const char *group, bool version_2) {
    char text[64], *rest;
    read_text(group, version_2 ? "cpu.max" : "cpu.cfs_quota_us", text, sizeof text);
    long long quota = strtoll(text, &rest, 10);
    if (quota <= 0)
        return cores;
    if (!version_2)
        read_text(group, "cpu.cfs_period_us", rest = text, sizeof text);
    long long period = strtoll(rest, NULL, 10);
    return period > 0 ? (uint32_t)TS_MIN(cores, TS_CEIL_DIV(quota, period)) : cores;
}

/* The least quota from the process's group up. A container sees its own group as the root. */
static uint32_t within_quotas(uint32_t cores, const char *path, bool version_2) {
    const char *root = version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
    char group[PATH_MAX];
    (void)snprintf(group, sizeof group, "%s%s", root, strcmp(path, "/") ? path : "");
    for (; strlen(group) >= strlen(root); *strrchr(group, '/') = '\0')
        cores = within_quota(cores, group, version_2);
    return cores;
}

/* The kernel refuses a mask that is shorter than its own, which counts every core that could be
 * plugged in. This one has 65,536 bits, eight times what Linux can be built for. */
static uint32_t allowed_cores(void) {
    cpu_set_t mask[65536 / CPU_SETSIZE];
    long cores = sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask)
                                                              : sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)TS_MIN(TS_MAX(cores, 1), TRISPAWN_MAX_THREADS);
}

uint32_t ts_usable_cores(void) {
    uint32_t cores = allowed_cores();
    char groups[4096], *rest = groups;
    read_text("/proc/self", "cgroup", groups, sizeof groups);
    for (char *line; (line = strsep(&rest, "\n"));) { /* NUMBER:CONTROLLERS:PATH */
        (void)strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        for (char *name; line && (name = strsep(&controllers, ","));)
            if (!*name || strcmp(name, "cpu") == 0)
                cores = within_quotas(cores, line, !*name);
    }
    return cores;
}

void *ts_allocate_aligned(size_t bytes) {
    enum { HUGE_PAGE = 2 << 20 };
    void *data;
    if (posix_memalign(&data, bytes >= HUGE_PAGE ? HUGE_PAGE : TS_CACHE_LINE, bytes) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    /* Faulting a 4K frame in by small pages takes longer than drawing it. */
    if (bytes >= HUGE_PAGE)
        (void)madvise(data, bytes, MADV_HUGEPAGE);
#endif
    return data;
}

void ts_free_aligned(void *data) {
    free(data);
}

int ts_random_bits(uint64_t *bits) {
    return getentropy(bits, sizeof *bits) == 0 ? 0 : errno;
}

long ts_process_id(void) {
    return getpid();
}

void ts_without_signals(void (*start)(void *user), void *user) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    start(user);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

void ts_yield(void) {
    (void)sched_yield();
}
