/* The threads of a series. Each worker takes a work item through every stage, with a context and a
 * stream of its own, so drawing, encoding, copying and writing overlap with no queue between them.
 */
#include "cli/batch/worker_pool.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "cli/batch/worker.h"

enum {
    GPU_WORKERS = 16, /* writing, not the GPU, is what they share out */
    GPU_RAW_WORKERS = 3,
    GPU_ITEM_BYTES = 32 << 20, /* of pixels: enough to fill a large GPU */
    CPU_ITEM_BYTES = 1 << 20,  /* and few enough to stay in a core's cache */
    MAX_ITEM_PICTURES = 500,
    MAX_POOL_BYTES = 1 << 30 /* of pixels; larger pictures get fewer workers, of more threads */
};

typedef struct cli_worker_pool {
    const cli_series *series;
    trispawn_context_desc context_desc;
    uint32_t item_pictures;
    uint64_t pictures;
    cli_scheduler scheduler;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    uint32_t running;
} cli_worker_pool;

/* Sets the size of a work item and the workers' context, and returns how many workers to start. */
static uint32_t plan(cli_worker_pool *pool) {
    const cli_series *series = pool->series;
    const trispawn_frame *frame = &series->requests.frame;
    bool on_gpu = frame->memory == TRISPAWN_MEMORY_DEVICE, raw = series->form == CLI_FORM_RAW;
    bool host_bound = series->encode.encoder == TRISPAWN_ENCODER_STB;
    uint64_t threads = TS_MIN(trispawn_thread_count(series->call->context), TRISPAWN_MAX_THREADS);
    uint64_t bytes = cli_picture_bytes(frame);
    uint64_t workers = TS_MIN(TS_MIN(threads, pool->pictures), MAX_POOL_BYTES / bytes);
    if (on_gpu && (raw || !host_bound))
        workers = TS_MIN(workers, raw ? GPU_RAW_WORKERS : GPU_WORKERS);
    workers = TS_MAX(workers, 1);
    uint64_t budget = !on_gpu ? CPU_ITEM_BYTES : GPU_ITEM_BYTES / (raw || host_bound ? 4 : 1);
    uint64_t share = (pool->pictures + workers - 1) / workers;
    uint64_t most = TS_MIN(TS_MIN(share, series->part_size), MAX_ITEM_PICTURES);
    most = TS_MAX(TS_MIN(most, budget / bytes), 1);
    /* Equal work items, so that no part ends in a sliver. */
    uint64_t items = (series->part_size + most - 1) / most;
    pool->item_pictures = (uint32_t)((series->part_size + items - 1) / items);
    pool->context_desc = series->call->context_desc;
    pool->context_desc.device = on_gpu ? TRISPAWN_DEVICE_CUDA : TRISPAWN_DEVICE_CPU;
    pool->context_desc.threads = on_gpu ? 1 : (uint32_t)(threads / workers);
    return (uint32_t)workers;
}

static void *run_worker(void *user) {
    cli_worker_pool *pool = user;
    cli_work(&pool->scheduler, &pool->context_desc);
    pthread_mutex_lock(&pool->lock);
    pool->running--;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void show_progress(const cli_worker_pool *pool, double seconds) {
    uint64_t made = pool->scheduler.made, done = made + pool->scheduler.found;
    double rate = (double)made / seconds;
    char line[160];
    int length = snprintf(line, sizeof line, "%" PRIu64 " of %" PRIu64 " %s,", done, pool->pictures,
                          pool->series->step ? "frames" : "scenes");
    if (made > 0) {
        uint64_t left = (uint64_t)((double)(pool->pictures - done) / rate + 0.5);
        (void)snprintf(line + length, sizeof line - (size_t)length,
                       " %.*f/s, %" PRIu64 ":%02d:%02d left,", rate < 100, rate, left / 3600,
                       (int)(left / 60 % 60), (int)(left % 60));
    }
    (void)cli_progress(line, (double)done / (double)pool->pictures);
}

/* Shows progress until the workers have ended. The lock is held. */
static void watch(cli_worker_pool *pool) {
    enum { SECOND = 1000000000, TICK = SECOND / 10 };
    for (double start = ts_seconds(); pool->running > 0;) {
        struct timespec now;
        (void)timespec_get(&now, TIME_UTC);
        long tick = now.tv_nsec + TICK;
        pthread_cond_timedwait(&pool->changed, &pool->lock,
                               &(struct timespec){now.tv_sec + tick / SECOND, tick % SECOND});
        show_progress(pool, ts_seconds() - start);
        /* A worker may be stuck in a write to a full pipe, and there is nothing to clean up. */
        if (cli_is_streamed(pool->series) && !pool->series->stream.file &&
            !pool->series->stream.write && ts_interrupted())
            (void)cli_finish(TRISPAWN_CANCELLED, NULL);
    }
}

/* It leaves the failure of a worker for the caller to report. */
static trispawn_status run_pool(cli_worker_pool *pool, const cli_series *series) {
    *pool = (cli_worker_pool){.series = series,
                              .pictures = cli_shard_pictures(series),
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER};
    pthread_t threads[TRISPAWN_MAX_THREADS];
    uint32_t workers = plan(pool), started = 0;
    cli_open_scheduler(&pool->scheduler, series, pool->item_pictures);
    int error = 0;
    pthread_mutex_lock(&pool->lock);
    while (started < workers && !error) {
        error = pthread_create(&threads[started], NULL, run_worker, pool);
        started += !error;
    }
    pool->running = started;
    watch(pool);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    if (started == 0) /* any other number of workers makes the same files */
        return cli_fail(TRISPAWN_ERROR_MEMORY, "cannot start a thread: %s", strerror(error));
    cli_close_scheduler(&pool->scheduler);
    return pool->scheduler.status;
}

trispawn_status cli_make_series(cli_series *series) {
    cli_worker_pool pool;
    trispawn_status status = run_pool(&pool, series);
    /* A folder resumes, but a stream cannot take back what it was given. */
    bool can_resume = !cli_is_streamed(series) || pool.scheduler.made == 0;
    if (can_resume && ts_falls_back(series->call->context, status, &series->requests.frame.memory))
        status = run_pool(&pool, series);
    memcpy(series->error, pool.scheduler.error, sizeof series->error);
    return status;
}
