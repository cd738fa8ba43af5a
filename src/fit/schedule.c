/* What each round does, and the random moves. Neither depends on the picture. */
#include <trispawn/math/distributions.h>
#include <trispawn/math/generators.h>

#include "fit/plan.h"

enum {
    LEAST_ROUNDS = 52, /* of annealing, at the lowest effort */
    RIVALS = 25,       /* the least useful of this many is challenged */
    CHALLENGERS = 6
};

/* The shapes among the first `placed` that round `number` visits. */
static uint32_t class_size(uint32_t placed, uint32_t number) {
    return (placed + TS_FIT_CLASSES - 1 - number % TS_FIT_CLASSES) / TS_FIT_CLASSES;
}

/* The number of shapes grows by a share of itself in each round, so the first are the coarse ones.
 * Effort goes half to a slower pace, and half to more trials. */
static void plan_growth(const ts_fit_plan *plan, ts_fit_round *round) {
    const float care = trispawn_exp2(0.5f * (float)(plan->effort - 1));
    const uint32_t births = round->placed / (uint32_t)(7 * care + 0.5f) + 1;
    round->births = TS_MIN(births, plan->count - round->placed);
    round->trials = (uint32_t)(3 * care + 0.5f);
}

bool ts_fit_next_round(const ts_fit_plan *plan, ts_fit_round *round) {
    const uint32_t rounds = LEAST_ROUNDS << (plan->effort - 1);
    round->number++;
    round->placed += round->grows ? round->births : 0;
    round->grows = round->placed < plan->count;
    round->annealed += !round->grows;
    round->refined = class_size(round->placed, round->number);
    const float left = round->left = 1 - (float)round->annealed / (float)rounds;
    round->sweep = (float)TS_FIT_CLASSES / (float)rounds;
    /* The noise of few samples does no harm until the temperature is low. */
    round->rows = left > 0.35f ? 24 : left > 0.14f ? 32 : TS_FIT_MOST_ROWS;
    round->heat = 0.06f * left * left;
    round->reach = 0.4f + 0.6f * left;
    if (round->grows) {
        plan_growth(plan, round);
    } else {
        const uint32_t rivals = class_size(round->placed, round->number + 1);
        round->births = left > 0.05f ? TS_CEIL_DIV(rivals, RIVALS) : 0;
        round->trials = CHALLENGERS;
    }
    return round->annealed <= rounds;
}

/* ---- moves ---- */

/* Sixteen random fractions. The last two are for a move's noise and size. */
typedef struct dice {
    uint32_t words[8];
    int used;
} dice;

static float uniform(dice *from) {
    int half = from->used++;
    return ((float)(from->words[half / 2] >> 16 * (half % 2) & 0xFFFF) + 0.5f) * 0x1p-16f;
}

static float bell(dice *from) {
    float first = uniform(from);
    return 2.45f * (first - uniform(from));
}

/* A corner moves anywhere or along an edge, or an edge moves with its ends on the other two. */
static void nudge_triangle(dice *from, float size, float move[6]) {
    const int corner = 2 * (int)(3 * uniform(from)), next = (corner + 2) % 6;
    const float way = uniform(from), a = size * bell(from), b = size * bell(from);
    if (way < 0.2f) {
        move[corner] = a;
        move[corner + 1] = b;
    } else if (way < 0.45f) {
        move[corner + (uniform(from) < 0.5f)] = a;
    } else {
        move[corner + 1] = a;
        move[next] = b;
    }
}

/* An end moves along the axis or across it, or one side moves, or everything does. */
static void nudge_axes(dice *from, float size, float move[6]) {
    const int end = uniform(from) < 0.5f ? 0 : 2;
    const float way = uniform(from), a = size * bell(from), b = size * bell(from);
    if (way < 0.2f) {
        move[end] = a;
    } else if (way < 0.4f) {
        move[end + 1] = a;
    } else if (way < 0.75f) {
        move[4] = a;
        move[1] = move[3] = end ? a / 2 : -a / 2;
        move[end + 1] += way < 0.6f ? 0 : b;
    } else {
        for (int k = 0; k < 5; k++)
            move[k] = 2 * size * (uniform(from) - 0.5f);
    }
}

static void start_triangle(dice *from, float move[6]) {
    for (int k = 0; k < 6; k++)
        move[k] = 0.03f + 0.94f * uniform(from);
    if ((move[2] - move[0]) * (move[5] - move[1]) < (move[3] - move[1]) * (move[4] - move[0]))
        for (int k = 0; k < 6; k += 2)
            move[k] = 1 - move[k];
}

static void start_axes(dice *from, float move[6]) {
    const float width = 0.08f + 0.45f * uniform(from);
    for (int k = 0; k < 4; k++)
        move[k] = 0.5f + (0.95f - width) * (uniform(from) - 0.5f);
    move[4] = width;
}

void ts_make_fit_moves(uint64_t seed, ts_fit_moves *moves) {
    for (uint32_t i = 0; i < TS_FIT_MOVE_ROW; i++) {
        dice rolled = {{0}, 0};
        trispawn_philox(seed, 0, 2 * i, rolled.words);
        trispawn_philox(seed, 0, 2 * i + 1, rolled.words + 4);
        const float size = 0.48f * trispawn_exp2(-2.8f * (float)(rolled.words[7] >> 16) * 0x1p-16f);
        for (int table = 0; table < 2; table++) {
            float nudge[6] = {0}, start[6] = {0};
            dice first = rolled, second = rolled;
            (table ? nudge_axes : nudge_triangle)(&first, size, nudge);
            (table ? start_axes : start_triangle)(&second, start);
            for (int k = 0; k < 6; k++) {
                moves->nudges[table][k][i] = nudge[k];
                moves->starts[table][k][i] = start[k];
            }
        }
        const float ln_2 = 0.6931472f,
                    chance = ((float)(rolled.words[7] & 0xFFFF) + 0.5f) * 0x1p-16f;
        moves->noise[i] = ln_2 * trispawn_log2(-ln_2 * trispawn_log2(chance));
    }
}
