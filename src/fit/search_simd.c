/* A visit on the CPU. Lanes hold in turn neighbours, the samples of a row, and candidates. */
#include "fit/search.h"

#include "fit/table.h"

enum { VECTORS = TS_FIT_MOST_ROWS * TS_ROW_VECTORS };

typedef struct workspace {
    ts_lanes x[VECTORS];            /* of the samples */
    ts_lanes layers[2][VECTORS][4]; /* what lies below the shape, and what above */
    ts_lanes sums[VECTORS][TS_SUMS];
    ts_fit_taps taps[VECTORS];
    uint32_t texels[VECTORS][2][2 * TS_LANES]; /* pairs side by side, above and below each sample */
    ts_fit_table table;
    float shifts[TS_FIT_MOST_ROWS];
    uint32_t neighbours[TS_FIT_NEIGHBOURS + 32];
} workspace;
_Static_assert(sizeof(workspace) <= TS_FIT_WORKSPACE_BYTES, "a workspace fits its room");

/* Returns their number, which is past the limit if the list is not whole. */
static uint32_t find_neighbours(const ts_fit_plan *plan, const ts_fit_round *round,
                                const ts_fit_picture *picture, const ts_fit_visit *visit,
                                uint32_t *neighbours) {
    const uint32_t *sets[4], words = TS_CEIL_DIV(round->placed, 32);
    uint32_t count = 0;
    ts_fit_sets_near(plan, picture, visit->window.box, sets);
    for (uint32_t first = 0; first < words; first += TS_LANES) {
        ts_word_lanes shared = ~(ts_word_lanes){0}, set;
        TS_UNROLL
        for (int side = 0; side < 4; side++) {
            memcpy(&set, sets[side] + first, sizeof set);
            shared &= set;
        }
        for (uint32_t some = ts_negative_lanes(ts_nonzero((ts_int_lanes)shared)); some;
             some &= some - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(some);
            for (uint32_t bits = shared[lane]; bits; bits &= bits - 1) {
                neighbours[count] = 32 * (first + lane) + (uint32_t)__builtin_ctz(bits);
                count += neighbours[count] != visit->slot;
            }
            if (count > TS_FIT_NEIGHBOURS)
                return count;
        }
    }
    return count;
}

/* The words of up to TS_LANES shapes, a shape to a lane. Spare lanes repeat the last. */
TS_INLINE void load_shapes(const ts_fit_shape *shapes, const uint32_t *slots, uint32_t count,
                           ts_lanes fields[8]) {
    ts_octet octets[TS_LANES / 8][8];
    TS_UNROLL
    for (uint32_t half = 0; half < TS_LANES / 8; half++) {
        TS_UNROLL
        for (uint32_t i = 0; i < 8; i++)
            memcpy(&octets[half][i], &shapes[slots[TS_MIN(8 * half + i, count - 1)]],
                   sizeof(ts_octet));
        ts_transpose_octets(octets[half]);
    }
    TS_UNROLL
    for (int k = 0; k < 8; k++)
#ifdef TS_AVX512
        fields[k] = (ts_lanes)_mm512_inserti64x4(_mm512_castsi256_si512((__m256i)octets[0][k]),
                                                 (__m256i)octets[1][k], 1);
#else
        fields[k] = (ts_lanes)octets[0][k];
#endif
}

TS_INLINE void paint_kind(uint32_t kind, const ts_lanes covers[TS_COVER_NUMBERS], uint32_t lane,
                          const ts_lanes *x, ts_lanes (*layer)[4]) {
    float cover[TS_COVER_KIND];
#pragma GCC unroll 16
    for (int k = 0; k < TS_COVER_KIND; k++)
        cover[k] = covers[k][lane];
    ts_lanes y = ts_splat(cover[TS_COVER_TOP] + 0.5f);
    for (int32_t row = (int32_t)cover[TS_COVER_TOP]; row < (int32_t)cover[TS_COVER_BOTTOM];
         row++, y += 1) {
        TS_UNROLL
        for (int k = 0; k < TS_ROW_VECTORS; k++) {
            const int32_t v = row * TS_ROW_VECTORS + k;
            ts_fit_paint(layer[v], cover + TS_COVER_COLOR,
                         cover[TS_COVER_OPACITY] * ts_coverage_at(kind, cover, x[v], y));
        }
    }
}

static void paint_neighbours(const ts_fit_plan *plan, const ts_fit_picture *picture,
                             const ts_fit_visit *visit, uint32_t count, workspace *work) {
    for (uint32_t first = 0; first < count; first += TS_LANES) {
        const uint32_t *slots = work->neighbours + first, lanes = TS_MIN(count - first, TS_LANES);
        ts_lanes fields[8], covers[TS_COVER_NUMBERS];
        load_shapes(picture->shapes, slots, lanes, fields);
        ts_make_cover(&visit->window, plan->shapes, fields, (ts_word_lanes)fields[6], fields[7],
                      covers);
        uint32_t shown =
            ts_negative_lanes(ts_to_int(covers[TS_COVER_TOP] - covers[TS_COVER_BOTTOM]));
        for (shown &= (1u << lanes) - 1; shown; shown &= shown - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(shown);
            ts_lanes(*layer)[4] = work->layers[slots[lane] > visit->slot];
            if (covers[TS_COVER_KIND][lane] == TRISPAWN_FIT_TRIANGLE)
                paint_kind(TRISPAWN_FIT_TRIANGLE, covers, lane, work->x, layer);
            else if (covers[TS_COVER_KIND][lane] == TRISPAWN_FIT_DISC)
                paint_kind(TRISPAWN_FIT_DISC, covers, lane, work->x, layer);
            else
                paint_kind(TRISPAWN_FIT_BOX, covers, lane, work->x, layer);
        }
    }
}

/* Loads of pairs are several times as fast as a gather of each texel. */
static void fetch_texels(const ts_fit_plan *plan, const ts_fit_picture *picture,
                         const ts_fit_visit *visit, workspace *work) {
    const uint32_t vectors = visit->window.rows * TS_ROW_VECTORS;
    const uint32_t *top = picture->texels + visit->level.first, *bottom = top + visit->level.width;
    const ts_fit_visit own = *visit;
    for (uint32_t v = 0; v < vectors; v++) {
        const uint32_t row = v / TS_ROW_VECTORS;
        work->taps[v] = ts_fit_taps_at(plan, &own, work->x[v], ts_splat((float)row + 0.5f));
    }
    for (uint32_t v = 0; v < vectors; v++) {
        const uint32_t *places = (const uint32_t *)&work->taps[v].place;
#pragma GCC unroll 16
        for (size_t lane = 0; lane < TS_LANES; lane++) {
            const size_t place = places[lane];
            memcpy(&work->texels[v][0][2 * lane], top + place, 8);
            memcpy(&work->texels[v][1][2 * lane], bottom + place, 8);
        }
    }
}

TS_INLINE void split_pairs(const uint32_t pairs[2 * TS_LANES], ts_word_lanes split[2]) {
    uint32_t words[2][TS_LANES];
    for (size_t lane = 0; lane < TS_LANES; lane++) {
        words[0][lane] = pairs[2 * lane];
        words[1][lane] = pairs[2 * lane + 1];
    }
    memcpy(split, words, sizeof words);
}

/* Draws the window without the visited shape, and sets the sums and the table. */
static void tabulate(const ts_fit_plan *plan, const ts_fit_picture *picture,
                     const ts_fit_visit *visit, uint32_t neighbours, workspace *work) {
    float ground[4], color[3];
    ts_fit_ground_pixel(*picture->ground, ground);
    ts_fit_color_of(visit->shape.look, color);
    for (uint32_t v = 0; v < visit->window.rows * TS_ROW_VECTORS; v++) {
        TS_UNROLL
        for (int c = 0; c < 4; c++) {
            work->layers[0][v][c] = ts_splat(ground[c]);
            work->layers[1][v][c] = ts_splat(c == 3);
        }
    }
    fetch_texels(plan, picture, visit, work);
    paint_neighbours(plan, picture, visit, neighbours, work);
    for (uint32_t row = 0; row < visit->window.rows; row++) {
        ts_int_lanes terms[TS_ROW_VECTORS][TS_TERMS];
        TS_UNROLL
        for (uint32_t k = 0; k < TS_ROW_VECTORS; k++) {
            const uint32_t v = row * TS_ROW_VECTORS + k;
            ts_lanes wanted[4];
            ts_word_lanes texels[4];
            split_pairs(work->texels[v][0], texels);
            split_pairs(work->texels[v][1], texels + 2);
            ts_fit_wanted(&work->taps[v], texels, ground, wanted);
            const ts_lanes weight = ts_fit_weight(picture, visit, &work->taps[v]);
            ts_fit_sample_sums(wanted, weight, work->layers[0][v], work->layers[1][v], color,
                               work->sums[v]);
            ts_fit_sample_terms(work->sums[v], visit->shape.opacity, terms[k]);
        }
        ts_tabulate_row(&work->table, row, terms);
    }
}

/* Candidates `first` on of a step. Candidate 0 of a shape's first step is the shape itself. */
TS_INLINE void make_candidates(const ts_fit_plan *plan, const ts_fit_visit *visit, uint32_t kind,
                               const float from[6], uint32_t step, uint32_t first, ts_lanes p[6],
                               ts_lanes *noise) {
    const uint32_t run = ts_fit_run(visit, step) + first, table = kind != TRISPAWN_FIT_TRIANGLE;
    const bool starts = step < visit->starts;
    ts_lanes move[6];
    TS_UNROLL
    for (int k = 0; k < 6; k++)
        memcpy(&move[k], (starts ? plan->moves->starts : plan->moves->nudges)[table][k] + run,
               sizeof *move);
    memcpy(noise, plan->moves->noise + run, sizeof *noise);
    if (starts) {
        ts_fit_start(&visit->window, kind, move, p);
        return;
    }
    const ts_int_lanes stays = TS_LANE_INDEX + ((int32_t)(step + first) - 1);
    TS_UNROLL
    for (int k = 0; k < 6; k++)
        move[k] = ts_pick(stays, ts_splat(0), move[k]);
    ts_fit_nudge(from, kind, visit->reach, move, p);
}

/* Returns false if it found no shape that is allowed. */
TS_INLINE bool climb(const ts_fit_plan *plan, const ts_fit_visit *visit, uint32_t kind,
                     const workspace *work, ts_fit_shape *shape) {
    float color[3], score = TS_FIT_REFUSED;
    ts_fit_color_of(shape->look, color);
    for (uint32_t step = 0; step < visit->steps; step++) {
        if (step > 0 && step == visit->starts && score == TS_FIT_REFUSED)
            return false;
        const ts_fit_shape from = *shape;
        float best = score;
        for (uint32_t first = 0; first < TS_FIT_CANDIDATES; first += TS_LANES) {
            ts_lanes p[6], noise;
            ts_fit_outline outline;
            ts_int_lanes terms[TS_TERMS];
            make_candidates(plan, visit, kind, from.p, step, first, p, &noise);
            const ts_lanes slack = ts_fit_outline_of(plan, &visit->window, kind, p, &outline);
            ts_sum_spans(&work->table, visit->window.rows, &outline, kind, work->shifts, terms);
            const ts_lanes scores = ts_if_negative(slack, ts_splat(TS_FIT_REFUSED),
                                                   ts_fit_score(terms, color, shape->opacity));
            const ts_lanes keys = scores + visit->temperature * noise;
            const float least = ts_least_lane(keys);
            if (least < best) {
                const int lane = __builtin_ctz(~ts_negative_lanes(ts_sign_of(least - keys + 0.0f)));
                best = least;
                score = scores[lane];
                TS_UNROLL
                for (int k = 0; k < 6; k++)
                    shape->p[k] = p[k][lane];
            }
        }
    }
    return score != TS_FIT_REFUSED;
}

TS_INLINE void sum_covered(const ts_fit_visit *visit, uint32_t kind, const workspace *work,
                           const ts_fit_shape *shape, int32_t totals[TS_SUMS]) {
    ts_lanes p[6], covers[TS_COVER_NUMBERS];
    ts_int_lanes sums[TS_SUMS] = {{0}};
    float lines[9];
    TS_UNROLL
    for (int k = 0; k < 6; k++)
        p[k] = ts_splat(shape->p[k]);
    ts_make_cover(&visit->window, kind, p, shape->look + (ts_word_lanes){0}, ts_splat(1), covers);
#pragma GCC unroll 9
    for (int k = 0; k < 9; k++)
        lines[k] = covers[k][0];
    for (uint32_t v = 0; v < visit->window.rows * TS_ROW_VECTORS; v++) {
        const uint32_t row = v / TS_ROW_VECTORS;
        const ts_lanes coverage =
            ts_coverage_at(kind, lines, work->x[v], ts_splat((float)row + 0.5f));
        ts_fit_add_covered(work->sums[v], coverage * covers[TS_COVER_OPACITY], sums);
    }
#pragma GCC unroll 9
    for (int k = 0; k < TS_SUMS; k++) {
        totals[k] = 0;
        for (int lane = 0; lane < TS_LANES; lane++)
            totals[k] += sums[k][lane];
    }
}

TS_INLINE void improve(const ts_fit_plan *plan, const ts_fit_visit *visit, uint32_t kind,
                       const workspace *work, ts_fit_result *result) {
    ts_fit_shape shape = visit->shape;
    int32_t totals[TS_SUMS];
    if (!climb(plan, visit, kind, work, &shape))
        return;
    ts_lanes p[6];
    TS_UNROLL
    for (int k = 0; k < 6; k++)
        p[k] = ts_splat(shape.p[k]);
    ts_fit_settle(plan, visit, kind, p);
    TS_UNROLL
    for (int k = 0; k < 6; k++)
        shape.p[k] = p[k][0];
    sum_covered(visit, kind, work, &shape, totals);
    *result = ts_fit_end_visit(plan, visit, shape, totals);
}

void TS_SIMD(ts_make_fit_visits)(const ts_fit_plan *plan, const ts_fit_round *round,
                                 const ts_fit_picture *picture, uint32_t first, uint32_t end,
                                 void *room) {
    workspace *work = room;
    for (uint32_t v = 0; v < TS_MAX(round->rows, 32) * TS_ROW_VECTORS; v++) {
        const float dither = ts_fit_dither(v / TS_ROW_VECTORS);
        work->x[v] = ts_to_float(TS_LANE_INDEX + (int32_t)(v % TS_ROW_VECTORS * TS_LANES)) + dither;
        work->shifts[v / TS_ROW_VECTORS] = 0.5f - dither;
    }
    for (uint32_t number = first; number < end; number++) {
        ts_fit_visit visit;
        ts_fit_result *result = &picture->results[number];
        const bool begun = ts_fit_begin_visit(plan, round, picture, number, &visit);
        result->slot = visit.slot;
        result->gain = -1;
        if (!begun)
            continue;
        const uint32_t neighbours = find_neighbours(plan, round, picture, &visit, work->neighbours);
        if (neighbours > TS_FIT_NEIGHBOURS)
            continue;
        tabulate(plan, picture, &visit, neighbours, work);
        if (ts_fit_kind(&visit.shape) == TRISPAWN_FIT_TRIANGLE)
            improve(plan, &visit, TRISPAWN_FIT_TRIANGLE, work, result);
        else if (ts_fit_kind(&visit.shape) == TRISPAWN_FIT_DISC)
            improve(plan, &visit, TRISPAWN_FIT_DISC, work, result);
        else
            improve(plan, &visit, TRISPAWN_FIT_BOX, work, result);
    }
}
