/* Deals a pass out to the threads. Each takes a whole bin row, whose shapes then stay in its cache.
 * Once no bin row is left, a thread helps to bin and paint the others', so all end together.
 * A crowded bin row has narrow bins, or a few threads would do all of its work. */
#include "core/os/os.h"
#include "draw/cpu/bin.h"

#include <stdalign.h>
#include <string.h>

/* A bin row in hand, which its slots and bitmaps follow in memory. Helpers start only when every
 * bin row has been taken, so a room is never used again under them. */
typedef struct room {
    alignas(TS_CACHE_LINE) atomic_int unclaimed; /* bins, if above 0 */
    atomic_int unclaimed_parts, unbinned_parts;  /* of its slots */
    uint32_t count;                              /* of its slots */
    ts_bin_row bin_row;
    ts_bin_state *states;
} room;

typedef struct plan {
    ts_cpu_pass work;
    trispawn_context *context;
    uint32_t setups; /* tasks a picture */
    size_t bin_rows; /* of all the pictures */
    uint8_t *rooms;  /* one for each worker, or for each bin row if those are no more */
    size_t room_count, room_bytes, slots_bytes;
    size_t crowd; /* shapes that make a bin row crowded */
    atomic_size_t binned;
    atomic_bool cancelled;
} plan;

static void set_up_task(void *user, size_t task, uint32_t worker) {
    (void)worker;
    plan *p = user;
    TS_SIMD_PICK(p->context, ts_set_up)
    (&p->work, (uint32_t)(task / p->setups), (uint32_t)(task % p->setups) * TS_SETUP_WORDS);
}

static room *room_at(const plan *p, size_t index) {
    return (room *)(p->rooms + index * p->room_bytes);
}

static bool needs_painting(const ts_pass *pass, const ts_bin_state *state) {
    return !pass->resumes || pass->kind == TS_PASS_CIMG || state->finished_at == TS_UNFINISHED;
}

static uint32_t bin_width(const plan *p, size_t bin_row) {
    return atomic_load(&p->work.population[bin_row]) >= p->crowd ? TS_NARROW_BIN_WIDTH
                                                                 : TS_BIN_WIDTH;
}

/* Takes one from `count` and returns what is left, or a negative number if there was none. */
static int claim(atomic_int *count) {
    return atomic_load(count) > 0 ? atomic_fetch_sub(count, 1) - 1 : -1;
}

enum { PART = 8192 }; /* slots */

static void bin_unclaimed(plan *p, room *from) {
    for (int left; (left = claim(&from->unclaimed_parts)) >= 0;) {
        uint32_t first = (TS_CEIL_DIV(from->count, PART) - 1 - (uint32_t)left) * PART;
        TS_SIMD_PICK(p->context, ts_bin_bin_row)
        (&p->work, &from->bin_row, first, TS_MIN(first + PART, from->count));
        atomic_fetch_sub(&from->unbinned_parts, 1);
    }
}

static void bin_bin_row(plan *p, size_t index, room *own) {
    const ts_cpu_pass *work = &p->work;
    ts_bin_state *states = work->bins + index * work->columns;
    bool needed = false;
    for (uint32_t column = 0; column < work->columns; column++)
        needed |= needs_painting(&work->pass, states + column);
    if (!needed)
        return;
    ts_box box = ts_band_of(&work->pass);
    box.y0 += (int32_t)(index % work->bin_rows) * TS_BIN_HEIGHT;
    box.y1 = TS_MIN(box.y1, box.y0 + TS_BIN_HEIGHT);
    own->states = states;
    own->bin_row = (ts_bin_row){
        .picture = (uint32_t)(index / work->bin_rows),
        .box = box,
        .bin_width = bin_width(p, index),
        .columns = TS_CEIL_DIV(work->pass.frame.width, bin_width(p, index)),
        .slots = (uint32_t *)(own + 1),
        .bits = (uint64_t *)((uint8_t *)(own + 1) + p->slots_bytes),
    };
    own->count = TS_SIMD_PICK(p->context, ts_list_bin_row)(work, index, own->bin_row.slots);
    own->bin_row.words = TS_CEIL_DIV(own->count, 64);
    atomic_store(&own->unbinned_parts, (int)TS_CEIL_DIV(own->count, PART));
    atomic_store(&own->unclaimed_parts, (int)TS_CEIL_DIV(own->count, PART));
    bin_unclaimed(p, own);
    while (atomic_load(&own->unbinned_parts) > 0)
        ts_yield();
    atomic_store(&own->unclaimed, (int)own->bin_row.columns);
}

static void paint_unclaimed(plan *p, room *from) {
    const ts_bin_row *bin_row = &from->bin_row;
    for (int left; (left = claim(&from->unclaimed)) >= 0;) {
        uint32_t column = bin_row->columns - 1 - (uint32_t)left;
        ts_bin bin = {
            .picture = bin_row->picture,
            .box = bin_row->box,
            .state = from->states + column * bin_row->bin_width / TS_BIN_WIDTH,
            .shapes = p->work.shapes + (size_t)bin_row->picture * p->work.words * 64,
            .slots = bin_row->slots,
            .bits = bin_row->bits + (size_t)column * bin_row->words,
            .words = bin_row->words,
        };
        bin.box.x0 = (int32_t)(column * bin_row->bin_width);
        bin.box.x1 = TS_MIN(bin.box.x1, bin.box.x0 + (int32_t)bin_row->bin_width);
        if (needs_painting(&p->work.pass, bin.state))
            TS_SIMD_PICK(p->context, ts_paint_bin)(&p->work, &bin);
    }
}

/* Each helper starts at another room, and stays while any bin row is still being binned. */
static void help(plan *p, size_t start) {
    for (;; ts_yield()) {
        bool all_binned = atomic_load(&p->binned) == p->bin_rows;
        for (size_t i = 0; i < p->room_count; i++)
            bin_unclaimed(p, room_at(p, (start + i) % p->room_count));
        for (size_t i = 0; i < p->room_count; i++)
            paint_unclaimed(p, room_at(p, (start + i) % p->room_count));
        if (all_binned)
            return;
    }
}

/* The tasks are the bin rows, and then the helpers. */
static void paint_task(void *user, size_t task, uint32_t worker) {
    plan *p = user;
    if (task >= p->bin_rows) {
        help(p, worker);
        return;
    }
    room *own = room_at(p, p->room_count == p->bin_rows ? task : worker);
    bool cancelled = atomic_load(&p->cancelled);
    if (!cancelled)
        bin_bin_row(p, task, own);
    atomic_fetch_add(&p->binned, 1);
    paint_unclaimed(p, own);

    const double *span = p->work.pass.progress;
    double done = span[0] + (span[1] - span[0]) * (double)task / (double)p->bin_rows;
    if (worker == 0 && !cancelled &&
        ts_progress(p->context, done) != TRISPAWN_OK) /* the calling thread */
        atomic_store(&p->cancelled, true);
}

static trispawn_status reserve_shared(trispawn_context *context, ts_cpu_pass *work) {
    size_t pictures = work->pass.frame.count, bin_rows = pictures * work->bin_rows;
    size_t bins = bin_rows * work->columns, bits_bytes = bin_rows * work->words * sizeof(uint64_t);
    size_t population_bytes = bin_rows * sizeof work->population[0];
    TS_TRY(ts_reserve(context, TS_USE_DRAW_SHAPES, TS_SPACE_HOST,
                      pictures * work->words * 64 * sizeof(ts_shape), &work->shapes));
    TS_TRY(ts_reserve(context, TS_USE_DRAW_BINS, TS_SPACE_HOST, bits_bytes + population_bytes,
                      &work->bin_row_bits));
    work->population = (atomic_uint *)(work->bin_row_bits + bin_rows * work->words);
    TS_TRY(ts_reserve(context, TS_USE_DRAW_TILES, TS_SPACE_HOST, bins * sizeof(ts_bin_state),
                      &work->bins));
    TS_TRY(ts_reserve_figures(context, TS_SPACE_HOST, &work->pass, &work->figures));
    if (work->pass.style.blend == TRISPAWN_BLEND_MESH)
        TS_TRY(ts_reserve(context, TS_USE_DRAW_BASIS, TS_SPACE_HOST,
                          bins * TS_BIN_WIDTH * TS_BIN_HEIGHT * sizeof(float), &work->basis));
    if (work->pass.last)
        return TRISPAWN_OK;
    return ts_reserve(context, TS_USE_DRAW_PIXELS, TS_SPACE_HOST, bins * TS_BIN_BYTES,
                      &work->save_area);
}

/* A crowd is more than two threads' share of the pass. Whole bins stay where their pixels are kept
 * between passes, for figures, which take a bin for their cell, and where bitmaps would be many. */
static size_t least_crowd(const plan *p) {
    enum { SMALLEST = 4096, MOST_COLUMNS = 256 };
    const ts_pass *pass = &p->work.pass;
    if (pass->resumes || !pass->last || pass->kind == TS_PASS_PROBE ||
        pass->style.primitive == TS_FIGURES ||
        pass->frame.width > MOST_COLUMNS * TS_NARROW_BIN_WIDTH)
        return SIZE_MAX;
    size_t total = 0;
    for (size_t bin_row = 0; bin_row < p->bin_rows; bin_row++)
        total += atomic_load(&p->work.population[bin_row]);
    return TS_MAX(2 * total / p->context->threads + 1, SMALLEST);
}

static trispawn_status reserve_rooms(plan *p) {
    size_t most = 0;
    for (size_t bin_row = 0; bin_row < p->bin_rows; bin_row++)
        most = TS_MAX(most, atomic_load(&p->work.population[bin_row]));
    size_t columns = TS_CEIL_DIV(p->work.pass.frame.width,
                                 most >= p->crowd ? TS_NARROW_BIN_WIDTH : TS_BIN_WIDTH);
    most =
        TS_ROUND_UP(most + TS_LIST_STEP, 8 * (size_t)TS_CACHE_LINE); /* no two rooms share a line */
    p->slots_bytes = most * sizeof(uint32_t);
    p->room_bytes = sizeof(room) + p->slots_bytes + most / 8 * columns;
    p->room_count = TS_MIN(p->context->threads, p->bin_rows);
    TS_TRY(ts_reserve(p->context, TS_USE_DRAW_WORKERS, TS_SPACE_HOST, p->room_count * p->room_bytes,
                      &p->rooms));
    for (size_t i = 0; i < p->room_count; i++) {
        atomic_init(&room_at(p, i)->unclaimed, 0);
        atomic_init(&room_at(p, i)->unclaimed_parts, 0);
    }
    return TRISPAWN_OK;
}

static trispawn_status start_plan(trispawn_context *context, const ts_pass *pass, plan *p) {
    p->context = context;
    p->work.pass = *pass;
    p->work.columns = TS_CEIL_DIV(pass->frame.width, TS_BIN_WIDTH);
    p->work.bin_rows = TS_CEIL_DIV(pass->bottom - pass->top, TS_BIN_HEIGHT);
    p->work.words = pass->slots / 64;
    p->bin_rows = (size_t)pass->frame.count * p->work.bin_rows;
    return reserve_shared(context, &p->work);
}

trispawn_status ts_cpu_set_up(trispawn_context *context, const ts_pass *slices, uint32_t count) {
    for (const ts_pass *pass = slices; pass < slices + count; pass++) {
        plan p = {.setups = TS_CEIL_DIV(ts_slot_count(pass), 64 * TS_SETUP_WORDS)};
        TS_TRY(start_plan(context, pass, &p));
        if (pass->first_slot == 0)
            memset(p.work.population, 0, p.bin_rows * sizeof p.work.population[0]);
        ts_parallel_for(context, (size_t)pass->frame.count * p.setups, set_up_task, &p);
        TS_TRY(ts_report_fault(context, atomic_load(&p.work.fault)));
    }
    return TRISPAWN_OK;
}

trispawn_status ts_cpu_paint(trispawn_context *context, const ts_pass *pass, bool *finished) {
    plan p = {0};
    TS_TRY(start_plan(context, pass, &p));
    p.crowd = least_crowd(&p);
    TS_TRY(reserve_rooms(&p));
    size_t helpers = TS_MIN(context->threads, p.bin_rows * p.work.columns) - 1;
    ts_parallel_for(context, p.bin_rows + helpers, paint_task, &p);
    *finished = !atomic_load(&p.work.unfinished);
    return atomic_load(&p.cancelled) ? TRISPAWN_CANCELLED : TRISPAWN_OK;
}
