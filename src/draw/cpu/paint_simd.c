/* Painting: one bin, from its first shape until it is finished. */
#include "draw/cpu/cimg_rules.h"
#include "draw/cpu/figure_rules.h"
#include "draw/cpu/sparse.h"

/* Walks a bin's bitmap a few shapes ahead of painting, so that they arrive in the cache in time. */
enum { QUEUE_FILL = 64, QUEUE_AHEAD = 6 };
typedef struct queue {
    const ts_bin *bin;
    uint32_t word, next, count;
    uint32_t slots[QUEUE_FILL + 64 + TS_LIST_STEP];
} queue;

TS_INLINE void start_queue(queue *q, const ts_bin *bin) {
    q->bin = bin;
    q->next = q->count = 0;
    uint32_t word = 0;
    while (word < bin->words && !bin->bits[word]) /* beside a crowd, bitmaps are long and empty */
        word++;
    q->word = word;
}

static bool refill(queue *q) {
    const ts_bin *bin = q->bin;
    uint32_t count = 0, word = q->word;
    for (; word < bin->words && count < QUEUE_FILL; word++)
        count += ts_list_bits(bin->bits[word], word * 64, q->slots + count);
    for (uint32_t i = 0; i < count; i++)
        q->slots[i] = bin->slots[q->slots[i]];
    for (uint32_t i = 0; i < TS_MIN(count, QUEUE_AHEAD); i++)
        __builtin_prefetch(bin->shapes + q->slots[i]);
    q->word = word;
    q->next = 0;
    q->count = count;
    return count > 0;
}

TS_INLINE bool next_slot(queue *q, uint32_t *slot) {
    if (q->next == q->count && !refill(q))
        return false;
    __builtin_prefetch(q->bin->shapes + q->slots[TS_MIN(q->next + QUEUE_AHEAD, q->count - 1)]);
    *slot = q->slots[q->next++];
    return true;
}

/* Moves a strip's bounds past its finished rows. */
TS_INLINE void trim_strip(const ts_pixel *strip, int32_t *top, int32_t *bottom) {
    while (*top < *bottom && !ts_any_negative(~ts_closed(&strip[*top])))
        ++*top;
    while (*top < *bottom && !ts_any_negative(~ts_closed(&strip[*bottom - 1])))
        --*bottom;
}

/* Returns whether any row is open. */
static bool trim_finished(ts_canvas *canvas, const ts_bin *bin) {
    ts_touch_strips(canvas, bin, TS_ALL_STRIPS);
    for (int strip = 0; strip < TS_STRIPS; strip++) {
        int32_t top = canvas->top[strip], bottom = canvas->bottom[strip];
        trim_strip(canvas->pixels[strip], &top, &bottom);
        canvas->top[strip] = top;
        canvas->bottom[strip] = bottom;
    }
    return ts_any_negative(canvas->top - canvas->bottom);
}

enum { TRIM_EVERY = 4 * TS_BIN_WIDTH * TS_BIN_HEIGHT }; /* pixels of boxes */

/* Looks now and then. */
TS_INLINE bool is_finished(ts_canvas *canvas, const ts_bin *bin, ts_box painted,
                           int32_t *until_trim) {
    *until_trim -= (painted.x1 - painted.x0) * (painted.y1 - painted.y0);
    if (*until_trim > 0)
        return false;
    *until_trim = TRIM_EVERY;
    return !trim_finished(canvas, bin);
}

/* What is painted in batches. It is a constant wherever the functions that take it are inlined. */
typedef enum batched { SHARP, SMOOTH, SOFT, LIGHT } batched;

TS_INLINE void blend_strip(ts_canvas *canvas, const ts_bin *bin, int strip, const ts_batch *batch,
                           size_t word, batched kind) {
    ts_touch_strips(canvas, bin, 1u << strip);
    ts_pixel *pixels = canvas->pixels[strip];
    int32_t open_top = canvas->top[strip], open_bottom = canvas->bottom[strip];
    for (uint64_t rest = batch->touches[strip][word]; rest && open_top < open_bottom;) {
        rest = kind >= SOFT    ? ts_paint_soft(pixels, bin, strip, open_top, open_bottom, batch,
                                               word * 64, rest, kind == SOFT)
               : kind == SHARP ? ts_paint_sharp(pixels, bin, strip, open_top, open_bottom, batch,
                                                word * 64, rest)
                               : ts_paint_smooth(pixels, bin, strip, open_top, open_bottom, batch,
                                                 word * 64, rest);
        trim_strip(pixels, &open_top, &open_bottom);
    }
    canvas->top[strip] = open_top;
    canvas->bottom[strip] = open_bottom;
}

/* Order matters only within a pixel, so each strip takes a whole batch in turn. Returns whether the
 * canvas is finished. */
TS_INLINE bool blend_shapes(ts_canvas *canvas, const ts_bin *bin, batched kind) {
    _Static_assert(QUEUE_FILL + 64 <= TS_BATCH, "a batch must hold a full queue");
    queue q;
    ts_batch batch;
    for (start_queue(&q, bin); refill(&q);) {
        if (kind >= SOFT)
            TS_SIMD(ts_prepare_soft_batch)(bin, q.slots, q.count, &batch);
        else
            TS_SIMD(ts_prepare_batch)(bin, q.slots, q.count, kind == SHARP, &batch);
        for (int strip = 0; strip < TS_STRIPS; strip++)
            for (size_t word = 0; word * 64 < q.count; word++)
                if (batch.touches[strip][word] && canvas->top[strip] < canvas->bottom[strip])
                    blend_strip(canvas, bin, strip, &batch, word, kind);
        if (!ts_any_negative(canvas->top - canvas->bottom))
            return true;
    }
    return false;
}

__attribute__((noinline)) static bool blend_soft_discs(ts_canvas *canvas, const ts_pass *pass,
                                                       const ts_bin *bin) {
    return pass->occluded ? blend_shapes(canvas, bin, SOFT) : blend_shapes(canvas, bin, LIGHT);
}

/* What showed through each pixel before the mesh in hand. */
static const ts_lanes *basis_of(const ts_cpu_pass *work, ts_canvas *canvas, const ts_bin *bin) {
    if (work->pass.style.blend != TRISPAWN_BLEND_MESH)
        return NULL;
    ts_lanes *basis =
        (ts_lanes *)work->basis + (bin->state - work->bins) * TS_STRIPS * TS_BIN_HEIGHT;
    ts_touch_strips(canvas, bin, TS_ALL_STRIPS);
    for (int i = 0; work->pass.starts_layer && i < TS_STRIPS * TS_BIN_HEIGHT; i++)
        basis[i] = canvas->pixels[i / TS_BIN_HEIGHT][i % TS_BIN_HEIGHT].transmittance;
    return basis;
}

static bool blend_figures(const ts_cpu_pass *work, ts_canvas *canvas, const ts_bin *bin,
                          bool sharp) {
    const ts_lanes *basis = basis_of(work, canvas, bin);
    ts_sums sums;
    queue q;
    ts_clear_sums(&sums);
    start_queue(&q, bin);
    int32_t until_trim = TRIM_EVERY;
    for (uint32_t slot; next_slot(&q, &slot);) {
        for (uint32_t ahead = q.next == 1 ? 0 : 2; ahead < 3; ahead++)
            ts_prefetch_figure(work, bin->shapes + q.slots[TS_MIN(q.next + ahead, q.count - 1)]);
        ts_box box = ts_shape_box(bin->shapes + slot, sharp, bin->box);
        ts_paint_figure(canvas, &sums, work, bin, slot, box, basis);
        if (is_finished(canvas, bin, box, &until_trim))
            return true;
    }
    return false;
}

static void paint_sparse(ts_canvas *canvas, const ts_pass *pass, const ts_bin *bin, bool sharp) {
    queue q;
    start_queue(&q, bin);
    if (!refill(&q) || q.word < bin->words || q.count > TS_SPARSE_BIN)
        return;
    if (sharp)
        ts_paint_sparse_sharp(canvas, pass, bin, q.slots, q.count);
    else
        ts_paint_sparse_smooth(canvas, pass, bin, q.slots, q.count);
}

/* The first pass moves `pixels` to the save area, and later ones work on them there. */
static void keep_unfinished(ts_cpu_pass *work, ts_bin_state *state, const void *pixels,
                            size_t bytes) {
    state->finished_at = TS_UNFINISHED;
    atomic_store_explicit(&work->unfinished, true, memory_order_relaxed);
    if (work->pass.last || work->pass.resumes)
        return;
    state->saved = work->save_area + atomic_fetch_add(&work->saved_bins, 1) * bytes;
    memcpy(state->saved, pixels, bytes);
}

static void blend_bin(ts_cpu_pass *work, const ts_bin *bin) {
    _Static_assert(sizeof(ts_canvas) <= TS_BIN_BYTES, "a canvas must fit the save area");
    const ts_pass *pass = &work->pass;
    bool sharp = ts_samples_centres(pass->style.rule);
    ts_canvas fresh, *canvas = pass->resumes ? bin->state->saved : &fresh;
    if (!pass->resumes) {
        ts_open_rows(canvas, bin);
        canvas->blank = TS_ALL_STRIPS;
        if (pass->style.primitive == TS_TRIANGLES && pass->last && ts_is_plain(pass, bin))
            paint_sparse(canvas, pass, bin, sharp);
    }
    bool finished = canvas->written == TS_ALL_STRIPS ||
                    (pass->style.primitive == TS_FIGURES ? blend_figures(work, canvas, bin, sharp)
                     : pass->style.primitive == TS_SOFT_DISCS ? blend_soft_discs(canvas, pass, bin)
                     : sharp                                  ? blend_shapes(canvas, bin, SHARP)
                                                              : blend_shapes(canvas, bin, SMOOTH));
    if (finished || pass->last || !trim_finished(canvas, bin)) {
        if (!pass->last) /* narrow bins share a state */
            bin->state->finished_at = pass->first;
        ts_store_canvas(canvas, pass, bin);
    } else {
        keep_unfinished(work, bin->state, canvas, sizeof *canvas);
    }
}

static void probe_bin(ts_cpu_pass *work, const ts_bin *bin) {
    const ts_pass *pass = &work->pass;
    uint64_t fresh[TS_BIN_HEIGHT] = {0}, *open = pass->resumes ? bin->state->saved : fresh;
    for (int row = 0; row < bin->box.y1 - bin->box.y0; row++)
        fresh[row] = UINT64_MAX >> (TS_BIN_WIDTH - (bin->box.x1 - bin->box.x0));
    queue q;
    start_queue(&q, bin);
    for (uint32_t slot; next_slot(&q, &slot);) {
        const ts_shape *shape = bin->shapes + slot;
        if (!ts_probe_cimg(open, bin, shape, ts_shape_box(shape, false, bin->box),
                           pass->style.rule)) {
            bin->state->finished_at = pass->first + ts_triangle_in_slot(pass, slot);
            return;
        }
    }
    keep_unfinished(work, bin->state, open, sizeof fresh);
}

static void cimg_bin(const ts_pass *pass, const ts_bin *bin) {
    ts_canvas canvas;
    ts_open_rows(&canvas, bin);
    ts_load_canvas(&canvas, pass, bin);
    uint32_t first = pass->resumes ? ts_first_visible_slot(pass, bin->state->finished_at) : 0;
    queue q;
    start_queue(&q, bin);
    for (uint32_t slot; next_slot(&q, &slot);) {
        if (slot < first)
            continue;
        const ts_shape *shape = bin->shapes + slot;
        ts_paint_cimg(&canvas, bin, shape, ts_shape_box(shape, false, bin->box), &pass->style);
    }
    ts_store_canvas(&canvas, pass, bin);
}

void TS_SIMD(ts_paint_bin)(ts_cpu_pass *work, const ts_bin *bin) {
    if (work->pass.kind == TS_PASS_BLEND)
        blend_bin(work, bin);
    else if (work->pass.kind == TS_PASS_PROBE)
        probe_bin(work, bin);
    else
        cimg_bin(&work->pass, bin);
}
