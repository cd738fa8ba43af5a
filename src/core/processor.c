#include "core/processor.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/linkage.h"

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

uint32_t ts_usable_cores(void) {
    cpu_set_t allowed;
    uint32_t cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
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

trispawn_simd ts_widest_simd(void) {
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi2");
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2");
    if (avx2)
        return avx512 ? TRISPAWN_SIMD_AVX512 : TRISPAWN_SIMD_AVX2;
#endif
    return TRISPAWN_SIMD_PORTABLE;
}
