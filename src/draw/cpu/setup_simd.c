/* Set-up: shapes, and the bin rows that each one meets. */
#include <string.h>

#include "draw/cpu/bin.h"
#include "draw/cpu/plain_shapes.h"

/* Keeps the highest, so that the report does not depend on the threads. */
static void note_fault(ts_cpu_pass *work, uint64_t fault) {
    uint64_t known = atomic_load(&work->fault);
    while (known < fault && !atomic_compare_exchange_weak(&work->fault, &known, fault))
        continue;
}

/* Where one picture's slots are written. */
typedef struct output {
    ts_shape *shapes;
    uint64_t *marks; /* of the bin rows, for the word in hand */
} output;

TS_INLINE void keep_shape(output to, const ts_pass *pass, uint32_t slot, ts_shape shape,
                          int32_t top, int32_t bottom) {
    to.shapes[slot] = shape;
    ts_mark_lines(to.marks, ((uint32_t)top - pass->top) / TS_BIN_HEIGHT,
                  ((uint32_t)bottom - 1 - pass->top) / TS_BIN_HEIGHT, slot % TS_WORD);
}

static void fill_triangle_slots(ts_cpu_pass *work, uint32_t picture, uint32_t first, uint32_t count,
                                output to) {
    const ts_pass pass = work->pass; /* a copy, which stores to the shapes cannot alias */
    /* In two loops, each short enough for the processor to overlap several slots. */
    ts_corners corners[TS_WORD];
    for (uint32_t i = 0; i < count; i++)
        corners[i] = ts_slot_corners(&pass, picture, first + i);
    for (uint32_t i = 0, slot = first; i < count; i++, slot++) {
        ts_shape shape;
        uint64_t fault = 0;
        ts_box box = ts_fill_slot(&pass, picture, slot, corners[i], &shape, &fault);
        if (fault)
            note_fault(work, fault);
        if (!ts_box_is_empty(box))
            keep_shape(to, &pass, slot, shape, box.y0, box.y1);
    }
}

static void fill_other_slots(ts_cpu_pass *work, uint32_t picture, uint32_t first, uint32_t count,
                             output to) {
    const ts_pass *pass = &work->pass;
    for (uint32_t slot = first; slot < first + count; slot++) {
        ts_shape shape;
        uint64_t fault = 0;
        ts_box box =
            pass->style.primitive == TS_SOFT_DISCS
                ? ts_fill_soft_slot(pass, picture, slot, &shape, &fault)
                : ts_fill_figure_slot(pass, picture, slot, work->figures,
                                      (size_t)(to.shapes + slot - work->shapes), &shape, &fault);
        if (fault)
            note_fault(work, fault);
        if (!ts_box_is_empty(box))
            keep_shape(to, pass, slot, shape, box.y0, box.y1);
    }
}

/* Slots mostly run down the arrays and a word's loops up them, which hardware does not foresee. */
TS_INLINE void prefetch_word(const ts_source *source, size_t first) {
    enum { LINE = 16 }; /* floats */
    const trispawn_particles *p = &source->particles;
    const float *arrays[] = {p->x, p->y, p->radius, p->angle, p->velocity, p->opacity, p->stretch};
    TS_UNROLL
    for (size_t i = 0; i < TS_COUNT_OF(arrays); i++)
        for (size_t at = 0; arrays[i] && at < TS_WORD; at += LINE)
            __builtin_prefetch(arrays[i] + first + at);
    for (size_t at = 0; source->corners && at < 6 * TS_WORD; at += LINE)
        __builtin_prefetch(source->corners + 6 * first + at);
    for (size_t at = 0; source->particles.color && at < TS_WORD; at += LINE)
        __builtin_prefetch(source->particles.color + (first + at) * source->particles.color_pitch);
}

/* Fills a whole word of slots, or does nothing and returns false. */
TS_INLINE bool fill_plain_slots(const ts_pass *pass, uint32_t picture, uint32_t first, output to) {
    if (pass->style.wraps || pass->style.outline_width > 0 ||
        pass->style.fill != TRISPAWN_FILL_FLAT || !ts_are_regular(&pass->source.particles))
        return false;
    bool rising = pass->kind == TS_PASS_CIMG;
    uint32_t lowest = ts_triangle_in_slot(pass, rising ? first : first + TS_WORD - 1);
    size_t element = (size_t)picture * pass->count + lowest;
    if (!rising && element >= TS_WORD)
        prefetch_word(&pass->source, element - TS_WORD);
    ts_word_shapes made;
    if (!ts_make_plain_shapes(pass, element, &made))
        return false;
    for (uint32_t i = 0; i < TS_WORD; i++) {
        float opacity =
            pass->source.particles.opacity ? pass->source.particles.opacity[element + i] : 1;
        if (made.top[i] == made.bottom[i] || !ts_opacity_shows(opacity, &pass->style))
            continue;
        uint32_t slot = first + (rising ? i : TS_WORD - 1 - i);
        uint32_t brush = ts_pack_color(&pass->source, &pass->style, element + i,
                                       pass->first + lowest + i, false, false);
        ts_shape shape = {{made.x[0][i], made.x[1][i], made.x[2][i]},
                          {made.y[0][i], made.y[1][i], made.y[2][i]},
                          brush | made.flags[i],
                          ts_shape_opacity(opacity, &pass->style)};
        keep_shape(to, pass, slot, shape, made.top[i], made.bottom[i]);
    }
    return true;
}

TS_INLINE bool fill_plain_disc_slots(const ts_pass *pass, uint32_t picture, uint32_t first,
                                     output to) {
    if (pass->style.wraps || pass->style.primitive != TS_SOFT_DISCS)
        return false;
    size_t element = (size_t)picture * pass->count + ts_triangle_in_slot(pass, first + TS_WORD - 1);
    if (element >= TS_WORD)
        prefetch_word(&pass->source, element - TS_WORD);
    ts_word_discs made;
    if (!ts_make_plain_discs(pass, element, &made))
        return false;
    for (uint32_t i = 0; i < TS_WORD; i++) {
        if (made.top[i] == made.bottom[i])
            continue;
        ts_soft_disc disc = {
            made.left[i],
            made.right[i],
            made.x[i],
            made.y[i],
            made.lean[i],
            made.half_height[i],
            ts_pack_color(&pass->source, &pass->style, element + i, 0, false, false),
            made.opacity[i]};
        ts_shape shape;
        memcpy(&shape, &disc, sizeof shape);
        keep_shape(to, pass, first + TS_WORD - 1 - i, shape, made.top[i], made.bottom[i]);
    }
    return true;
}

void TS_SIMD(ts_set_up)(ts_cpu_pass *work, uint32_t picture, uint32_t first_word) {
    const ts_pass pass = work->pass;
    uint32_t slots = ts_slot_count(&pass);
    uint32_t end = TS_MIN(first_word + TS_SETUP_WORDS, TS_CEIL_DIV(slots, TS_WORD));
    size_t first_bin_row = (size_t)picture * work->bin_rows;
    uint64_t *bits = work->bin_row_bits + first_bin_row * work->words + pass.first_slot / TS_WORD;
    uint64_t marks[TS_MOST_LINES + 1];
    memset(marks, 0, (work->bin_rows + 1) * sizeof marks[0]);
    output to = {work->shapes + (size_t)picture * work->words * 64 + pass.first_slot, marks};

    for (uint32_t word = first_word; word < end; word++) {
        uint32_t first = word * TS_WORD, count = TS_MIN(slots - first, TS_WORD);
        if (pass.style.primitive != TS_TRIANGLES) {
            if (count < TS_WORD || !fill_plain_disc_slots(&pass, picture, first, to))
                fill_other_slots(work, picture, first, count, to);
        } else if (count < TS_WORD || !fill_plain_slots(&pass, picture, first, to)) {
            fill_triangle_slots(work, picture, first, count, to);
        }
        ts_flush_marks(marks, work->bin_rows, bits + word, work->words);
    }

    for (size_t bin_row = 0; bin_row < work->bin_rows; bin_row++) {
        uint32_t population = 0;
        for (uint32_t word = first_word; word < end; word++)
            population += (uint32_t)__builtin_popcountll(bits[bin_row * work->words + word]);
        atomic_fetch_add_explicit(&work->population[first_bin_row + bin_row], population,
                                  memory_order_relaxed);
    }
}
