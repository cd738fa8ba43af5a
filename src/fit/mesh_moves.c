#include "fit/mesh_moves.h"

#include <math.h>

#include <trispawn/math/generators.h>

/* Thinness is the sum of a triangle's squared sides over its area, and 1 if it is equilateral.
 * Up to THIN no angle is below 5.5 degrees, and up to SLIVER none is below 3.6. Moves and flips may
 * not add to the excess over THIN, but splits and removals may. Without that, a triangle at the
 * limit could never be split, however large its error. */
static const float THIN = 6;
static const float SLIVER = 9;
static const float EXCESS_PRICE = 30; /* in units of thinness */
static const float MIN_HEIGHT = 0.6f; /* pixels, about */
/* The longest step of a vertex, as a share of the distance to a neighbour. */
static const float REACH = 0.6f;
static const uint32_t SPLIT_TRIES = 4; /* for each edge */

/* Of some triangles. */
typedef struct score {
    float cost;
    float excess; /* thinness over THIN */
} score;

static uint32_t random_word(ts_mesh_search *search) {
    if (search->words_drawn % 4 == 0)
        trispawn_philox(search->seed, 0, search->words_drawn / 4, search->words);
    return search->words[search->words_drawn++ % 4];
}

/* A rise in cost to let through, from 10 random bits. It is about exponential, as Metropolis's
 * rule asks: a float's bits are about its logarithm. */
static float tolerance(const ts_mesh_search *search, uint32_t bits) {
    uint32_t below = trispawn_bits_of(1024) - trispawn_bits_of((float)(bits % 1024 + 1));
    return search->temperature * (float)below * (0.693f * 0x1p-23f);
}

/* Adds the price of a triangle's shape. Returns false if it is turned over, a sliver or a speck. */
TS_INLINE bool add_shape(score *sum, ts_mesh_point a, ts_mesh_point b, ts_mesh_point c) {
    const float least = MIN_HEIGHT * MIN_HEIGHT * TS_MESH_GRID * TS_MESH_GRID, root_3 = 1.7320508f;
    int64_t ux = b.x - a.x, uy = b.y - a.y, vx = c.x - a.x, vy = c.y - a.y;
    float twice_area = (float)(ux * vy - uy * vx);
    float half_squares = (float)(ux * (ux - vx) + vx * vx + uy * (uy - vy) + vy * vy);
    if (twice_area <= 0)
        return false;
    float thinness = half_squares / (root_3 * twice_area), excess = TS_MAX(thinness, THIN) - THIN;
    sum->cost += thinness + EXCESS_PRICE * excess;
    sum->excess += excess;
    return thinness <= SLIVER && twice_area * twice_area >= least * half_squares;
}

static score score_cavity(const ts_mesh_search *search, const ts_cavity *cavity) {
    float gain = 0;
    score sum = {0};
    for (uint32_t i = 0; i < cavity->triangle_count; i++) {
        ts_mesh_point at[3];
        gain += ts_mesh_gain(&search->mesh.sums,
                             ts_mesh_triangle_at(&search->mesh, cavity->triangles[i], at));
        add_shape(&sum, at[0], at[1], at[2]);
    }
    return (score){search->shape_price * sum.cost - gain, sum.excess};
}

/* Works out spokes `from` to `to` - 1; the fan has the others, or goes all round. The cost is
 * INFINITY for a fan that is not allowed. */
static score score_fan(const ts_mesh_search *search, const ts_cavity *cavity, ts_fan *fan,
                       uint32_t from, uint32_t to, float max_excess) {
    const ts_mesh_point *at = cavity->at + fan->first;
    float gain = 0;
    score sum = {0};
    for (uint32_t i = 0; i < fan->count; i++)
        if (!add_shape(&sum, fan->apex, at[i], at[i + 1]) || sum.excess > max_excess)
            return (score){INFINITY, 0};
    for (uint32_t i = from; i < to; i++)
        fan->spokes[i] = ts_mesh_edge_sum(&search->mesh.sums, fan->apex, at[i]);
    if (fan->count == cavity->sides)
        fan->spokes[fan->count] = fan->spokes[0];
    for (uint32_t i = 0; i < fan->count; i++)
        gain += ts_mesh_gain(&search->mesh.sums,
                             ts_mesh_add(fan->spokes[i], cavity->rim[fan->first + i].sum,
                                         ts_mesh_reversed(fan->spokes[i + 1])));
    return (score){search->shape_price * sum.cost - gain, sum.excess};
}

/* The fan round a point in the cavity, which is put on the border if it must be. */
static score fan_round(const ts_mesh_search *search, const ts_cavity *cavity, ts_mesh_point apex,
                       float max_excess, ts_fan *fan) {
    fan->apex = apex;
    fan->first = 0;
    fan->count = cavity->sides - cavity->on_border;
    if (cavity->on_border) {
        ts_mesh_point end = cavity->at[0];
        if (end.x == cavity->at[fan->count].x)
            fan->apex.x = end.x;
        else
            fan->apex.y = end.y;
    }
    return score_fan(search, cavity, fan, 0, cavity->sides, max_excess);
}

/* The fan from one of the cavity's corners. */
static score fan_across(const ts_mesh_search *search, const ts_cavity *cavity, uint32_t corner,
                        float max_excess, ts_fan *fan) {
    fan->apex = cavity->at[corner];
    fan->first = corner + 1;
    fan->count = cavity->sides - 2;
    fan->spokes[0] = cavity->rim[corner].sum;
    fan->spokes[fan->count] = ts_mesh_reversed(cavity->rim[fan->first + fan->count].sum);
    return score_fan(search, cavity, fan, 1, fan->count, max_excess);
}

#define HALVINGS (3u << 16) /* the bits of a word that shorten its step */

/* A step towards or away from two of the cavity's corners, so that it suits the cavity's size and
 * shape, and may slide along an edge. It uses the high 22 bits of `word`. */
static ts_mesh_point step_from(const ts_cavity *cavity, ts_mesh_point from, uint32_t word) {
    const ts_mesh_point *at = cavity->at + (((word >> 10 & 63) * cavity->sides) >> 6);
    float scale = REACH / 64 / (float)(1 << ((word & HALVINGS) >> 16));
    float along = ((float)(word >> 18 & 127) - 63.5f) * scale;
    float aside = ((float)(word >> 25) - 63.5f) * scale * 0.5f;
    float x = along * (float)(at[0].x - from.x) + aside * (float)(at[1].x - from.x);
    float y = along * (float)(at[0].y - from.y) + aside * (float)(at[1].y - from.y);
    return (ts_mesh_point){from.x + (int32_t)(x + (x < 0 ? -0.75f : 0.75f)),
                           from.y + (int32_t)(y + (y < 0 ? -0.75f : 0.75f))};
}

void ts_mesh_move(ts_mesh_search *search, uint32_t vertex, uint32_t tries) {
    ts_cavity cavity;
    if (!ts_cavity_of_vertex(&search->mesh, vertex, &cavity))
        return;
    ts_fan fans[2], *kept = NULL, *tried = fans;
    ts_mesh_point at = search->mesh.vertices[vertex].at;
    score now = score_cavity(search, &cavity);
    for (uint32_t i = 0; i < tries; i++) {
        uint32_t word = random_word(search);
        ts_mesh_point to = step_from(&cavity, at, word);
        if (to.x == at.x && to.y == at.y)
            continue;
        score then = fan_round(search, &cavity, to, now.excess, tried);
        if (then.cost - now.cost < tolerance(search, word)) {
            now = then;
            at = tried->apex;
            kept = tried;
            tried = fans + (tried == fans);
        }
    }
    if (kept)
        ts_mesh_fill_round(&search->mesh, &cavity, kept, vertex);
}

void ts_mesh_flip(ts_mesh_search *search, uint32_t edge) {
    ts_cavity cavity;
    ts_fan fan;
    ts_cavity_of_edge(&search->mesh, edge, &cavity);
    score now = score_cavity(search, &cavity);
    float rise = fan_across(search, &cavity, 1, now.excess, &fan).cost - now.cost;
    if (rise < INFINITY && rise < tolerance(search, random_word(search)))
        ts_mesh_fill_across(&search->mesh, &cavity, &fan, TS_MESH_NONE);
}

uint32_t ts_mesh_split(ts_mesh_search *search, uint32_t triangle, bool only_one) {
    ts_cavity cavity;
    ts_fan fan;
    float least = INFINITY;
    uint32_t best_edge = TS_MESH_NONE;
    ts_mesh_point best_place = {0, 0};
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        ts_cavity_of_edge(&search->mesh, edge, &cavity);
        if (only_one && !cavity.on_border)
            continue;
        float now = score_cavity(search, &cavity).cost;
        ts_mesh_point middle = {(cavity.at[0].x + cavity.at[2].x) / 2,
                                (cavity.at[0].y + cavity.at[2].y) / 2};
        for (uint32_t i = 0; i < SPLIT_TRIES; i++) {
            ts_mesh_point place =
                i ? step_from(&cavity, middle, random_word(search) & ~HALVINGS) : middle;
            float rise = fan_round(search, &cavity, place, INFINITY, &fan).cost - now;
            if (rise < least) {
                least = rise;
                best_edge = edge;
                best_place = place;
            }
        }
    }
    if (best_edge == TS_MESH_NONE)
        return TS_MESH_NONE;
    ts_cavity_of_edge(&search->mesh, best_edge, &cavity);
    fan_round(search, &cavity, best_place, INFINITY, &fan);
    return ts_mesh_fill_round(&search->mesh, &cavity, &fan, TS_MESH_NONE);
}

/* Finds the neighbour to collapse a vertex into, and returns the rise in cost. */
static float best_collapse(const ts_mesh_search *search, uint32_t vertex, ts_cavity *cavity,
                           uint32_t *corner) {
    if (!ts_cavity_of_vertex(&search->mesh, vertex, cavity))
        return INFINITY;
    score now = score_cavity(search, cavity);
    float least = INFINITY;
    for (uint32_t i = 0; i < cavity->sides; i++) {
        ts_fan fan;
        float cost = fan_across(search, cavity, i, INFINITY, &fan).cost;
        if (cost < least) {
            least = cost;
            *corner = i;
        }
    }
    return least - now.cost;
}

float ts_mesh_removal_cost(const ts_mesh_search *search, uint32_t vertex) {
    ts_cavity cavity;
    uint32_t corner;
    return best_collapse(search, vertex, &cavity, &corner);
}

void ts_mesh_remove(ts_mesh_search *search, uint32_t vertex, float limit) {
    ts_cavity cavity;
    ts_fan fan;
    uint32_t corner = 0;
    float cost = best_collapse(search, vertex, &cavity, &corner);
    if (cost == INFINITY || cost > limit)
        return;
    fan_across(search, &cavity, corner, INFINITY, &fan);
    ts_mesh_fill_across(&search->mesh, &cavity, &fan, vertex);
}
