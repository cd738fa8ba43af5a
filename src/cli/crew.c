/* The threads of a series. Each worker takes a chunk through every stage, with a context and a
 * stream of its own, so drawing, encoding, copying and writing overlap with no queue between them.
 *
 * Writes to one file or folder contend, so each worker opens a part of its own, in a lane. Only
 * when no part or lane is left do workers share one, and append to its files by turns. */
#include "cli/crew.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    MAX_LANES = 32,   /* each may hold two files open */
    GPU_WORKERS = 16, /* writing, not the GPU, is what they share out */
    GPU_RAW_WORKERS = 3,
    GPU_CHUNK_BYTES = 32 << 20, /* of pixels: enough to fill a large GPU */
    CPU_CHUNK_BYTES = 1 << 20,  /* and few enough to stay in a core's cache */
    MAX_CHUNK_PICTURES = 500,
    MAX_CREW_BYTES = 1 << 30 /* of pixels; larger pictures get fewer workers, of more threads */
};

struct cli_lane {
    cli_part part;
    uint64_t dealt;          /* of the part's pictures */
    _Atomic uint64_t passed; /* those whose turn is over */
    uint32_t workers;        /* with none, the lane is free */
    pthread_cond_t turn;
};

struct cli_crew {
    const cli_series *series;
    trispawn_context_desc context_desc;
    uint32_t chunk_pictures;
    uint64_t parts, pictures;
    _Atomic uint64_t made, found;
    _Atomic trispawn_status status;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    uint64_t opened;
    uint32_t running;
    cli_lane lanes[MAX_LANES];
};

int cli_crew_stopped(void *crew, double done) {
    (void)done;
    return ((cli_crew *)crew)->status != TRISPAWN_OK || cli_interrupted();
}

void cli_stop_crew(cli_crew *crew, const trispawn_context *context, trispawn_status status) {
    trispawn_status none = TRISPAWN_OK;
    if (atomic_compare_exchange_strong(&crew->status, &none, status))
        cli_error("%s", trispawn_last_error(context));
    pthread_mutex_lock(&crew->lock);
    pthread_cond_broadcast(&crew->changed);
    for (size_t i = 0; i < MAX_LANES; i++)
        pthread_cond_broadcast(&crew->lanes[i].turn);
    pthread_mutex_unlock(&crew->lock);
}

static uint64_t undealt(const cli_lane *lane) {
    return lane->part.count - lane->dealt;
}

/* Opens the next part that lacks anything. With none, the lane stays free. */
static trispawn_status fill_lane(cli_crew *crew, cli_lane *lane, trispawn_context *context) {
    while (undealt(lane) == 0 && crew->opened < crew->parts) {
        if (cli_crew_stopped(crew, 0))
            return TRISPAWN_CANCELLED;
        trispawn_status status = cli_open_part(crew->series, context, crew->opened++, &lane->part);
        bool closed = status != TRISPAWN_OK || lane->part.done;
        lane->dealt = closed ? lane->part.count : 0;
        lane->passed = 0;
        if (status != TRISPAWN_OK)
            return cli_close_part(context, &lane->part, status);
        crew->found += lane->dealt;
    }
    return TRISPAWN_OK;
}

/* A lane of the worker's own, or else the one that most needs help, or NULL at the end. */
static trispawn_status find_lane(cli_crew *crew, trispawn_context *context, cli_lane **best) {
    for (*best = NULL; !cli_crew_stopped(crew, 0); pthread_cond_wait(&crew->changed, &crew->lock)) {
        uint64_t most_need = 0;
        for (cli_lane *lane = crew->lanes; lane < crew->lanes + MAX_LANES; lane++) {
            if (lane->workers == 0)
                CLI_TRY(fill_lane(crew, lane, context));
            uint64_t need = (undealt(lane) + lane->workers) / (lane->workers + 1);
            if (need > most_need || (need > 0 && lane->workers == 0)) {
                *best = lane;
                most_need = need;
            }
            if (need > 0 && lane->workers == 0)
                break;
        }
        if (*best || crew->opened == crew->parts)
            return TRISPAWN_OK;
    }
    return TRISPAWN_CANCELLED;
}

trispawn_status cli_next_chunk(cli_chunk *chunk, trispawn_context *context) {
    cli_crew *crew = chunk->crew;
    cli_lane *lane = chunk->lane;
    if (cli_crew_stopped(crew, 0))
        return TRISPAWN_CANCELLED;
    trispawn_status status = TRISPAWN_OK;
    pthread_mutex_lock(&crew->lock);
    if (!lane || undealt(lane) == 0) {
        if (lane && --lane->workers == 0)
            pthread_cond_broadcast(&crew->changed);
        status = find_lane(crew, context, &lane);
        if (lane)
            lane->workers++;
    }
    *chunk = (cli_chunk){.crew = crew};
    if (lane) {
        *chunk = (cli_chunk){crew, lane, &lane->part, lane->part.first + lane->dealt,
                             (uint32_t)CLI_MIN(undealt(lane), crew->chunk_pictures)};
        lane->dealt += chunk->count;
    }
    pthread_mutex_unlock(&crew->lock);
    return status;
}

bool cli_has_turn(const cli_chunk *chunk) {
    return chunk->lane->passed == chunk->first - chunk->part->first;
}

trispawn_status cli_await_turn(const cli_chunk *chunk) {
    cli_crew *crew = chunk->crew;
    if (cli_has_turn(chunk))
        return TRISPAWN_OK;
    pthread_mutex_lock(&crew->lock);
    while (!cli_has_turn(chunk) && !cli_crew_stopped(crew, 0))
        pthread_cond_wait(&chunk->lane->turn, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    return cli_has_turn(chunk) ? TRISPAWN_OK : TRISPAWN_CANCELLED;
}

void cli_pass_turn(const cli_chunk *chunk) {
    pthread_mutex_lock(&chunk->crew->lock);
    chunk->lane->passed += chunk->count;
    pthread_cond_broadcast(&chunk->lane->turn);
    pthread_mutex_unlock(&chunk->crew->lock);
}

void cli_count_chunk(const cli_chunk *chunk, bool made) {
    *(made ? &chunk->crew->made : &chunk->crew->found) += chunk->count;
}

/* Sets the size of a chunk and the workers' context, and returns how many workers to start. */
static uint32_t plan(cli_crew *crew) {
    const cli_series *series = crew->series;
    const trispawn_frame *frame = &series->frame;
    bool on_gpu = frame->memory == TRISPAWN_MEMORY_DEVICE, raw = series->form == CLI_FORM_RAW;
    bool host_bound = series->labels || series->encode.encoder == TRISPAWN_ENCODER_STB;
    uint64_t threads = CLI_MIN(trispawn_thread_count(series->call->context), TRISPAWN_MAX_THREADS);
    uint64_t bytes = (uint64_t)frame->width * frame->height * frame->channels;
    uint64_t workers = CLI_MIN(CLI_MIN(threads, crew->pictures), MAX_CREW_BYTES / bytes);
    if (on_gpu && (raw || !host_bound))
        workers = CLI_MIN(workers, raw ? GPU_RAW_WORKERS : GPU_WORKERS);
    workers = CLI_MAX(workers, 1);
    uint64_t budget = !on_gpu ? CPU_CHUNK_BYTES : GPU_CHUNK_BYTES / (raw || host_bound ? 4 : 1);
    uint64_t share = (crew->pictures + workers - 1) / workers;
    uint64_t most = CLI_MIN(CLI_MIN(share, series->part_size), MAX_CHUNK_PICTURES);
    most = CLI_MAX(CLI_MIN(most, budget / bytes), 1);
    /* Equal chunks, so that no part ends in a sliver. */
    uint64_t chunks = (series->part_size + most - 1) / most;
    crew->chunk_pictures = (uint32_t)((series->part_size + chunks - 1) / chunks);
    crew->context_desc = series->call->context_desc;
    crew->context_desc.device = on_gpu ? TRISPAWN_DEVICE_CUDA : TRISPAWN_DEVICE_CPU;
    crew->context_desc.threads = on_gpu ? 1 : (uint32_t)(threads / workers);
    return (uint32_t)workers;
}

static void *run_worker(void *user) {
    cli_crew *crew = user;
    cli_work(crew, crew->series, &crew->context_desc, crew->chunk_pictures);
    pthread_mutex_lock(&crew->lock);
    crew->running--;
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void show_progress(const cli_crew *crew, double seconds) {
    uint64_t made = crew->made, done = made + crew->found;
    double rate = (double)made / seconds;
    char line[160];
    int length = snprintf(line, sizeof line, "%" PRIu64 " of %" PRIu64 " %s,", done, crew->pictures,
                          cli_is_animation(crew->series) ? "frames" : "scenes");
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
        if (crew->series->form == CLI_FORM_RAW && cli_interrupted())
            (void)cli_finish(TRISPAWN_CANCELLED, NULL);
    }
}

trispawn_status cli_make_series(const cli_series *series) {
    cli_crew crew = {.series = series,
                     .parts = cli_shard_parts(series),
                     .pictures = cli_shard_pictures(series),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < MAX_LANES; i++)
        crew.lanes[i].turn = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    pthread_t threads[TRISPAWN_MAX_THREADS];
    uint32_t workers = plan(&crew), started = 0;
    int error = 0;
    pthread_mutex_lock(&crew.lock);
    while (started < workers && !error) {
        error = pthread_create(&threads[started], NULL, run_worker, &crew);
        started += !error;
    }
    crew.running = started;
    watch(&crew);
    pthread_mutex_unlock(&crew.lock);
    for (uint32_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    if (started == 0) /* any other number of workers makes the same files */
        return cli_fail(TRISPAWN_ERROR_MEMORY, "cannot start a thread: %s", strerror(error));
    for (size_t i = 0; i < MAX_LANES; i++)
        (void)cli_close_part(series->call->context, &crew.lanes[i].part, TRISPAWN_CANCELLED);
    return crew.status;
}
