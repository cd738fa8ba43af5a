/* Deals a pass out to the threads. */
#include "cpu/draw.h"

#include <string.h>

typedef struct plan {
    ts_cpu_pass work;
    trispawn_context *context;
    uint32_t setups;   /* tasks a picture */
    uint32_t segments; /* tasks a stripe */
    uint32_t segment_columns;
    size_t paint_tasks;
    uint8_t *rooms; /* one for each worker: a segment's slots, then its bitmaps */
    size_t room_bytes, slots_bytes;
    atomic_bool cancelled;
} plan;

static void set_up_task(void *user, size_t task, uint32_t worker) {
    (void)worker;
    plan *p = user;
    TS_SIMD_PICK(p->context, ts_set_up)
    (&p->work, (uint32_t)(task / p->setups), (uint32_t)(task % p->setups) * TS_SETUP_WORDS);
}

static void paint_task(void *user, size_t task, uint32_t worker) {
    plan *p = user;
    if (atomic_load_explicit(&p->cancelled, memory_order_relaxed))
        return;
    size_t stripe = task / p->segments;
    uint32_t first_column = (uint32_t)(task % p->segments) * p->segment_columns;
    uint8_t *room = p->rooms + worker * p->room_bytes;
    ts_segment segment = {
        .picture = (uint32_t)(stripe / p->work.stripes),
        .stripe = (uint32_t)(stripe % p->work.stripes),
        .first_column = first_column,
        .columns = TS_MIN(p->segment_columns, p->work.columns - first_column),
        .slots = (uint32_t *)room,
        .bits = (uint64_t *)(room + p->slots_bytes),
    };
    TS_SIMD_PICK(p->context, ts_draw_segment)(&p->work, &segment);

    const double *span = p->work.pass.progress;
    double done = span[0] + (span[1] - span[0]) * (double)task / (double)p->paint_tasks;
    if (worker == 0 && ts_progress(p->context, done) != TRISPAWN_OK) /* the calling thread */
        atomic_store(&p->cancelled, true);
}

static trispawn_status reserve_shared(trispawn_context *context, ts_cpu_pass *work) {
    size_t pictures = work->pass.frame.count, stripes = pictures * work->stripes;
    size_t bins = stripes * work->columns, bits_bytes = stripes * work->words * sizeof(uint64_t);
    size_t population_bytes = stripes * sizeof work->population[0];
    TS_TRY(ts_reserve(context, TS_SLOT_DRAW_SHAPES, TS_SPACE_HOST,
                      pictures * work->words * 64 * sizeof(ts_shape), &work->shapes));
    TS_TRY(ts_reserve(context, TS_SLOT_DRAW_BINS, TS_SPACE_HOST, bits_bytes + population_bytes,
                      &work->stripe_bits));
    work->population = (atomic_uint *)(work->stripe_bits + stripes * work->words);
    memset(work->population, 0, population_bytes);
    TS_TRY(ts_reserve(context, TS_SLOT_DRAW_TILES, TS_SPACE_HOST, bins * sizeof(ts_bin_state),
                      &work->bins));
    if (work->pass.last)
        return TRISPAWN_OK;
    return ts_reserve(context, TS_SLOT_DRAW_PIXELS, TS_SPACE_HOST, bins * TS_BIN_BYTES,
                      &work->save_area);
}

/* Stripes are cut up only where there are too few for the threads, since each piece reads all of
 * the stripe's shapes. */
static trispawn_status plan_painting(plan *p) {
    const ts_cpu_pass *work = &p->work;
    size_t stripes = (size_t)work->pass.frame.count * work->stripes, threads = p->context->threads;
    uint32_t pieces = (uint32_t)TS_CEIL_DIV(2 * threads - 1, stripes);
    p->segment_columns = TS_CEIL_DIV(work->columns, pieces);
    p->segments = TS_CEIL_DIV(work->columns, p->segment_columns);
    p->paint_tasks = stripes * p->segments;

    size_t most = 0;
    for (size_t stripe = 0; stripe < stripes; stripe++)
        most = TS_MAX(most, atomic_load(&work->population[stripe]));
    most = TS_ROUND_UP(most, 512); /* whole cache lines, so that no two workers share one */
    p->slots_bytes = most * sizeof(uint32_t);
    p->room_bytes = p->slots_bytes + most / 8 * p->segment_columns;
    return ts_reserve(p->context, TS_SLOT_DRAW_WORKERS, TS_SPACE_HOST, threads * p->room_bytes,
                      &p->rooms);
}

trispawn_status ts_cpu_draw(trispawn_context *context, const ts_pass *pass, bool *finished) {
    plan p = {.context = context};
    p.work.pass = *pass;
    p.work.columns = TS_CEIL_DIV(pass->frame.width, TS_BIN_WIDTH);
    p.work.stripes = TS_CEIL_DIV(pass->bottom - pass->top, TS_BIN_HEIGHT);
    p.work.words = TS_CEIL_DIV(ts_slot_count(pass), 64);
    p.setups = TS_CEIL_DIV(p.work.words, TS_SETUP_WORDS);
    TS_TRY(reserve_shared(context, &p.work));
    ts_parallel_for(context, (size_t)pass->frame.count * p.setups, set_up_task, &p);
    TS_TRY(ts_report_fault(context, atomic_load(&p.work.fault)));
    TS_TRY(plan_painting(&p));
    ts_parallel_for(context, p.paint_tasks, paint_task, &p);
    *finished = !atomic_load(&p.work.unfinished);
    return atomic_load(&p.cancelled) ? TRISPAWN_CANCELLED : TRISPAWN_OK;
}
