#include "watch.h"

#include <errno.h>
#include <libdeflate.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_HELD = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t attempts, first_failure, held_count;
static bool keep_failing;
static uintptr_t held[MAX_HELD];

void watch_fail(size_t nth, bool and_later) {
    attempts = 0;
    first_failure = nth;
    keep_failing = and_later;
}

size_t watch_attempts(void) {
    return attempts;
}

size_t watch_held(void) {
    return held_count;
}

static bool refuse(void) {
    pthread_mutex_lock(&lock);
    attempts++;
    bool refused = attempts == first_failure || (keep_failing && attempts > first_failure);
    pthread_mutex_unlock(&lock);
    if (refused)
        errno = ENOMEM;
    return refused;
}

static void *hold(void *block) {
    pthread_mutex_lock(&lock);
    if (held_count == MAX_HELD)
        abort();
    if (block)
        held[held_count++] = (uintptr_t)block;
    pthread_mutex_unlock(&lock);
    return block;
}

static void *drop(void *block) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < held_count; i++)
        if (held[i] == (uintptr_t)block) {
            held[i] = held[--held_count];
            break;
        }
    pthread_mutex_unlock(&lock);
    return block;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): this is a definition, not an expression */
#define WATCH(name, parameters, arguments)                                                         \
    void *watched_##name parameters {                                                              \
        return refuse() ? NULL : hold(name arguments);                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define WATCH_RELEASE(name)                                                                        \
    void watched_##name(void *block) {                                                             \
        name(drop(block));                                                                         \
    }

WATCH(malloc, (size_t bytes), (bytes))
WATCH(calloc, (size_t count, size_t bytes), (count, bytes))
WATCH(fopen, (const char *path, const char *mode), (path, mode))
WATCH(fmemopen, (void *data, size_t bytes, const char *mode), (data, bytes, mode))
WATCH(libdeflate_alloc_compressor, (int level), (level))
WATCH(libdeflate_alloc_decompressor, (void), ())
WATCH_RELEASE(free)
WATCH_RELEASE(libdeflate_free_compressor)
WATCH_RELEASE(libdeflate_free_decompressor)

int watched_fclose(FILE *file) {
    return fclose(drop(file));
}

void *watched_realloc(void *block, size_t bytes) {
    return refuse() ? NULL : hold(realloc(drop(block), bytes));
}

int watched_posix_memalign(void **block, size_t alignment, size_t bytes) {
    int error = refuse() ? ENOMEM : posix_memalign(block, alignment, bytes);
    if (!error)
        hold(*block);
    return error;
}

int watched_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*start)(void *), void *argument) {
    return refuse() ? EAGAIN : pthread_create(thread, attributes, start, argument);
}

#ifdef TS_CUDA
enum { CUDA_OUT_OF_MEMORY = 2 };

#define WATCH_CUDA(allocate, release)                                                              \
    int allocate(void **block, size_t bytes), release(void *block);                                \
    int watched_##allocate(void **block, size_t bytes) {                                           \
        int error = refuse() ? CUDA_OUT_OF_MEMORY : allocate(block, bytes);                        \
        if (!error)                                                                                \
            hold(*block);                                                                          \
        return error;                                                                              \
    }                                                                                              \
    int watched_##release(void *block) {                                                           \
        return release(drop(block));                                                               \
    }

WATCH_CUDA(cudaMalloc, cudaFree)
WATCH_CUDA(cudaMallocHost, cudaFreeHost)
#endif
