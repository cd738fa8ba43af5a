/* The threads of a series. Each worker takes a lot through every stage, with a context and a
 * stream of its own, so drawing, encoding, copying and writing overlap with no queue between them.
 */
#include "cli/batch/crew.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "cli/batch/worker.h"

enum {
    GPU_WORKERS = 16, /* writing, not the GPU, is what they share out */
    GPU_RAW_WORKERS = 3,
    GPU_LOT_BYTES = 32 << 20, /* of pixels: enough to fill a large GPU */
    CPU_LOT_BYTES = 1 << 20,  /* and few enough to stay in a core's cache */
    MAX_LOT_PICTURES = 500,
    MAX_CREW_BYTES = 1 << 30 /* of pixels; larger pictures get fewer workers, of more threads */
};

typedef struct cli_crew {
    const cli_series *series;
    trispawn_context_desc context_desc;
    uint32_t lot_pictures;
    uint64_t pictures;
    cli_dealer dealer;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    uint32_t running;
} cli_crew;

/* Sets the size of a lot and the workers' context, and returns how many workers to start. */
static uint32_t plan(cli_crew *crew) {
    const cli_series *series = crew->series;
    const trispawn_frame *frame = &series->picture.frame;
    bool on_gpu = frame->memory == TRISPAWN_MEMORY_DEVICE, raw = series->form == CLI_FORM_RAW;
    bool host_bound = series->labels || series->encode.encoder == TRISPAWN_ENCODER_STB;
    uint64_t threads = CLI_MIN(trispawn_thread_count(series->call->context), TRISPAWN_MAX_THREADS);
    uint64_t bytes = cli_picture_bytes(frame);
    uint64_t workers = CLI_MIN(CLI_MIN(threads, crew->pictures), MAX_CREW_BYTES / bytes);
    if (on_gpu && (raw || !host_bound))
        workers = CLI_MIN(workers, raw ? GPU_RAW_WORKERS : GPU_WORKERS);
    workers = CLI_MAX(workers, 1);
    uint64_t budget = !on_gpu ? CPU_LOT_BYTES : GPU_LOT_BYTES / (raw || host_bound ? 4 : 1);
    uint64_t share = (crew->pictures + workers - 1) / workers;
    uint64_t most = CLI_MIN(CLI_MIN(share, series->part_size), MAX_LOT_PICTURES);
    most = CLI_MAX(CLI_MIN(most, budget / bytes), 1);
    /* Equal lots, so that no part ends in a sliver. */
    uint64_t lots = (series->part_size + most - 1) / most;
    crew->lot_pictures = (uint32_t)((series->part_size + lots - 1) / lots);
    crew->context_desc = series->call->context_desc;
    crew->context_desc.device = on_gpu ? TRISPAWN_DEVICE_CUDA : TRISPAWN_DEVICE_CPU;
    crew->context_desc.threads = on_gpu ? 1 : (uint32_t)(threads / workers);
    return (uint32_t)workers;
}

static void *run_worker(void *user) {
    cli_crew *crew = user;
    cli_work(&crew->dealer, &crew->context_desc);
    pthread_mutex_lock(&crew->lock);
    crew->running--;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void show_progress(const cli_crew *crew, double seconds) {
    uint64_t made = crew->dealer.made, done = made + crew->dealer.found;
    double rate = (double)made / seconds;
    char line[160];
    int length = snprintf(line, sizeof line, "%" PRIu64 " of %" PRIu64 " %s,", done, crew->pictures,
                          crew->series->animated ? "frames" : "scenes");
    if (made > 0) {
        uint64_t left = (uint64_t)((double)(crew->pictures - done) / rate + 0.5);
        (void)snprintf(line + length, sizeof line - (size_t)length,
                       " %.*f/s, %" PRIu64 ":%02d:%02d left,", rate < 100, rate, left / 3600,
                       (int)(left / 60 % 60), (int)(left % 60));
    }
    (void)cli_progress(line, (double)done / (double)crew->pictures);
}

/* Shows progress until the workers have ended. The lock is held. */
static void watch(cli_crew *crew) {
    enum { SECOND = 1000000000, TICK = SECOND / 10 };
    struct timespec start, now;
    (void)clock_gettime(CLOCK_MONOTONIC, &start);
    for (now = start; crew->running > 0;) {
        long tick = now.tv_nsec + TICK;
        pthread_cond_clockwait(&crew->changed, &crew->lock, CLOCK_MONOTONIC,
                               &(struct timespec){now.tv_sec + tick / SECOND, tick % SECOND});
        (void)clock_gettime(CLOCK_MONOTONIC, &now);
        show_progress(crew, (double)(now.tv_sec - start.tv_sec) +
                                (double)(now.tv_nsec - start.tv_nsec) / SECOND);
        /* A worker may be stuck in a write to a full pipe, and there is nothing to clean up. */
        if (cli_is_streamed(crew->series) && !crew->series->stream && cli_interrupted())
            (void)cli_finish(TRISPAWN_CANCELLED, NULL);
    }
}

/* It leaves the failure of a worker for the caller to report. */
static trispawn_status run_crew(cli_crew *crew, const cli_series *series) {
    *crew = (cli_crew){.series = series,
                       .pictures = cli_shard_pictures(series),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
    pthread_t threads[TRISPAWN_MAX_THREADS];
    uint32_t workers = plan(crew), started = 0;
    cli_open_dealer(&crew->dealer, series, crew->lot_pictures);
    int error = 0;
    pthread_mutex_lock(&crew->lock);
    while (started < workers && !error) {
        error = pthread_create(&threads[started], NULL, run_worker, crew);
        started += !error;
    }
    crew->running = started;
    watch(crew);
    pthread_mutex_unlock(&crew->lock);
    for (uint32_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    if (started == 0) /* any other number of workers makes the same files */
        return cli_fail(TRISPAWN_ERROR_MEMORY, "cannot start a thread: %s", strerror(error));
    cli_close_dealer(&crew->dealer);
    return crew->dealer.status;
}

trispawn_status cli_make_series(cli_series *series) {
    cli_crew crew;
    trispawn_status status = run_crew(&crew, series);
    /* A folder resumes, but a stream cannot take back what it was given. */
    bool can_resume = !cli_is_streamed(series) || crew.dealer.made == 0;
    if (can_resume && cli_falls_back(series->call, status, &series->picture.frame.memory))
        status = run_crew(&crew, series);
    memcpy(series->error, crew.dealer.error, sizeof series->error);
    return status;
}
