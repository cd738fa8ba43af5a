/* Fits a mesh by simulated annealing. It grows from a few triangles by splitting those with the
 * most error. Then, while it cools, each round adds vertices where the error is and removes as many
 * where they are least missed. Between those steps, vertices move and edges flip. */
#include "fit/mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fit/mesh_colors.h"
#include "fit/mesh_enlarge.h"
#include "fit/mesh_moves.h"
#include <trispawn/math/exact.h>

static const float GROWTH = 0.3f; /* the share of triangles that a step of growth adds */
/* The share that a round adds and removes. Like the heat, it falls from round to round. */
static const float TURNOVER = 0.15f;
static const float LEAST_TURNOVER = 0.02f;
static const uint32_t SWEEPS = 2; /* over the mesh, after vertices are added */
static const uint32_t TRIES = 5;  /* for a vertex in a sweep */
/* Shares of a triangle's mean error. */
static const float HEAT = 0.2f;
static const float SHAPE_PRICE = 0.04f;
/* Squared error that every pixel is taken to have, so that flat parts are split evenly. */
static const float ERROR_FLOOR = 1;

enum { STEPS_A_REPORT = 1024 };

typedef struct fitter {
    ts_mesh_search search;
    uint64_t *ranks;  /* [capacity + 2]: a sorting key, then an index */
    uint8_t *is_new;  /* [capacity + 2], by vertex */
    float mean_error; /* of a triangle */
    uint32_t count;   /* triangles asked for */
    uint32_t steps;
    double passes, planned_passes; /* a pass is a step for each triangle */
    bool (*go_on)(void *user, double done);
    void *user;
    trispawn_status status;
} fitter;

uint32_t ts_mesh_pixels(uint32_t count) {
    return TS_MAX(256 * 256, TS_MIN(64 * count, 1000000 + 24 * count));
}

/* Counts a step of work on one vertex or triangle, and returns whether to go on. */
static bool proceed(void *user) {
    fitter *f = user;
    if (f->steps++ % STEPS_A_REPORT == 0 && f->status == TRISPAWN_OK) {
        if (!f->go_on(f->user, TS_MIN(f->passes / f->planned_passes, 0.99)))
            f->status = TRISPAWN_CANCELLED;
        f->passes += (double)STEPS_A_REPORT / TS_MAX(ts_mesh_count(&f->search.mesh), f->count);
    }
    return f->status == TRISPAWN_OK;
}

static int compare_ranks(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* Sorts as `key` does. The index breaks ties, so every qsort gives one order. */
static uint64_t rank_of(float key, uint32_t index) {
    uint32_t bits = trispawn_bits_of(key);
    return (uint64_t)(bits >> 31 ? ~bits : bits | 1u << 31) << 32 | index;
}

static float key_of(uint64_t rank) {
    uint32_t bits = (uint32_t)(rank >> 32);
    return trispawn_float_of(bits >> 31 ? bits & INT32_MAX : ~bits);
}

/* Numbers the triangles in bands down the picture, so that a sweep finds its sums in the cache. */
static void sort_by_place(fitter *f) {
    ts_mesh *mesh = &f->search.mesh;
    uint32_t count = 0;
    for (uint32_t t = 0; t < mesh->triangle_slots.end; t++)
        if (ts_mesh_has(mesh, t)) {
            ts_mesh_point at = mesh->vertices[mesh->edges[(size_t)3 * t].from].at;
            uint64_t band = (uint32_t)at.y / TS_MESH_GRID / 32, x = (uint32_t)at.x / TS_MESH_GRID;
            f->ranks[count++] = band << 49 | x << 32 | t;
        }
    qsort(f->ranks, count, sizeof *f->ranks, compare_ranks);
    if (!ts_mesh_reorder(mesh, f->ranks))
        f->status = TRISPAWN_ERROR_MEMORY;
}

/* The triangles that count towards the goal: those that will be drawn. */
static uint32_t shown_count(const ts_mesh *mesh) {
    if (!mesh->sums.opacities)
        return ts_mesh_count(mesh);
    uint32_t count = 0;
    for (uint32_t t = 0; t < mesh->triangle_slots.end; t++)
        if (ts_mesh_has(mesh, t)) {
            ts_mesh_point corners[3];
            ts_mesh_sum sum = ts_mesh_triangle_at(mesh, t, corners);
            count += ts_mesh_alpha(&mesh->sums, corners, sum) != 0;
        }
    return count;
}

/* Ranks the triangles, the worst first, and sets the prices that follow their mean error. */
static uint32_t rank_triangles(fitter *f) {
    const ts_mesh *mesh = &f->search.mesh;
    uint32_t count = 0;
    double total = 0;
    for (uint32_t t = 0; t < mesh->triangle_slots.end; t++)
        if (ts_mesh_has(mesh, t)) {
            ts_mesh_point corners[3];
            ts_mesh_sum sum = ts_mesh_triangle_at(mesh, t, corners);
            float error = ts_mesh_error(&mesh->sums, corners, sum);
            if (ts_mesh_alpha(&mesh->sums, corners, sum))
                error += ERROR_FLOOR * sum.weight;
            total += error;
            f->ranks[count++] = rank_of(-error, t);
        }
    qsort(f->ranks, count, sizeof *f->ranks, compare_ranks);
    f->mean_error = (float)(total / count);
    f->search.shape_price = SHAPE_PRICE * f->mean_error;
    return count;
}

/* Splits the worst triangles, each at most once, until `more` have been added. */
static uint32_t add_triangles(fitter *f, uint32_t more) {
    ts_mesh *mesh = &f->search.mesh;
    uint32_t before = rank_triangles(f), goal = TS_MIN(before + more, mesh->capacity);
    memset(f->is_new, 0, (size_t)mesh->capacity + 2);
    for (uint32_t i = 0; i < before && ts_mesh_count(mesh) < goal && proceed(f); i++) {
        uint32_t triangle = (uint32_t)f->ranks[i];
        const ts_half_edge *edges = mesh->edges + (size_t)3 * triangle;
        if (f->is_new[edges[0].from] || f->is_new[edges[1].from] || f->is_new[edges[2].from])
            continue;
        uint32_t vertex = ts_mesh_split(&f->search, triangle, ts_mesh_count(mesh) + 1 == goal);
        if (vertex != TS_MESH_NONE) {
            f->is_new[vertex] = true;
            ts_mesh_move(&f->search, vertex, 2 * TRIES);
        }
    }
    return ts_mesh_count(mesh) - before;
}

/* Removes the vertices that are least missed, until at least `fewer` triangles have gone. */
static uint32_t remove_triangles(fitter *f, uint32_t fewer) {
    const ts_mesh *mesh = &f->search.mesh;
    uint32_t before = ts_mesh_count(mesh), count = 0;
    for (uint32_t v = 0; v < mesh->vertex_slots.end && proceed(f); v++)
        if (mesh->vertices[v].edge != TS_MESH_NONE)
            f->ranks[count++] = rank_of(ts_mesh_removal_cost(&f->search, v), v);
    qsort(f->ranks, count, sizeof *f->ranks, compare_ranks);
    for (uint32_t i = 0; i < count && before - ts_mesh_count(mesh) < fewer && proceed(f); i++) {
        /* A vertex whose neighbour has just gone may be needed now. */
        float limit = key_of(f->ranks[TS_MIN(i + fewer / 4 + 1, count - 1)]);
        ts_mesh_remove(&f->search, (uint32_t)f->ranks[i], limit);
    }
    return before - ts_mesh_count(mesh);
}

/* Adds or removes about as many triangles as leave `goal` of them shown. Returns how many. */
static uint32_t resize(fitter *f, uint32_t goal) {
    uint32_t shown = shown_count(&f->search.mesh), all = ts_mesh_count(&f->search.mesh);
    if (shown == goal)
        return 0;
    if (shown > goal)
        return remove_triangles(f, (uint32_t)((uint64_t)(shown - goal) * all / shown));
    return add_triangles(f, goal - shown);
}

static void relax(fitter *f, uint32_t sweeps, float heat) {
    const ts_mesh *mesh = &f->search.mesh;
    f->search.temperature = heat * f->mean_error;
    for (uint32_t sweep = 0; sweep < sweeps; sweep++) {
        for (uint32_t edge = 0; edge < 3 * mesh->triangle_slots.end; edge++)
            if (ts_mesh_has(mesh, edge / 3) && mesh->edges[edge].twin < edge &&
                f->status == TRISPAWN_OK)
                ts_mesh_flip(&f->search, edge);
        for (uint32_t v = 0; v < mesh->vertex_slots.end && proceed(f); v++)
            if (mesh->vertices[v].edge != TS_MESH_NONE)
                ts_mesh_move(&f->search, v, TRIES);
    }
}

/* To about the count, or until there is little room for more. */
static void grow(fitter *f) {
    const uint32_t count = f->count;
    const ts_mesh *mesh = &f->search.mesh;
    for (uint32_t shown; (shown = shown_count(mesh)) + 1 < count;) {
        uint32_t more = TS_MIN((uint32_t)((float)ts_mesh_count(mesh) * GROWTH) + 2, count - shown);
        uint32_t added = add_triangles(f, more);
        sort_by_place(f);
        relax(f, SWEEPS, HEAT);
        if (added <= more / 4 || count - shown <= count / 16)
            break;
    }
}

static void anneal(fitter *f, uint32_t rounds) {
    const uint32_t count = f->count;
    for (uint32_t round = 0; round < rounds && f->status == TRISPAWN_OK; round++) {
        float left = 1 - (float)(round + 1) / (float)(rounds + 1);
        resize(f, count + (uint32_t)((float)count * (LEAST_TURNOVER + TURNOVER * left)) + 2);
        sort_by_place(f);
        relax(f, SWEEPS, HEAT * left);
        resize(f, count);
        relax(f, 1, HEAT * left);
    }
    resize(f, count);
    relax(f, SWEEPS, 0);
    while (shown_count(&f->search.mesh) > count && resize(f, count))
        continue;
}

/* All of the mesh's triangles, with their alpha. */
static void list_triangles(const ts_mesh *mesh, ts_mesh_triangle *triangles) {
    for (uint32_t t = 0; t < mesh->triangle_slots.end; t++)
        if (ts_mesh_has(mesh, t)) {
            ts_mesh_point corners[3];
            ts_mesh_sum sum = ts_mesh_triangle_at(mesh, t, corners);
            for (size_t i = 0; i < 3; i++) {
                triangles->corners[2 * i] = (float)corners[i].x / TS_MESH_GRID;
                triangles->corners[2 * i + 1] = (float)corners[i].y / TS_MESH_GRID;
            }
            triangles++->color[3] = ts_mesh_alpha(&mesh->sums, corners, sum);
        }
}

/* One triangle tiles nothing, so it reaches past the frame, in the mean of the two halves. */
static void join_halves(ts_mesh_point size, ts_mesh_triangle halves[2]) {
    ts_mesh_triangle whole = {
        {0, 0, 2 * (float)size.x / TS_MESH_GRID, 0, 0, 2 * (float)size.y / TS_MESH_GRID}, {0}};
    for (int c = 0; c < 4; c++)
        whole.color[c] = (uint8_t)((halves[0].color[c] + halves[1].color[c] + 1) / 2);
    halves[0] = whole;
}

/* Colours the mesh, and gives out the triangles that show. */
static void finish(fitter *f, const trispawn_fit_desc *desc, const ts_mesh_target *target,
                   ts_mesh_triangle *triangles, uint32_t *made) {
    ts_mesh *mesh = &f->search.mesh;
    uint32_t count = ts_mesh_count(mesh), zoom = (uint32_t)mesh->sums.zoom;
    ts_mesh_triangle *all = calloc(count, sizeof *all);
    if (all)
        list_triangles(mesh, all);
    ts_mesh_sums_release(&mesh->sums);
    if (!all || !ts_mesh_solve_colors(target, zoom, all, count, proceed, f)) {
        f->status = TRISPAWN_ERROR_MEMORY;
    } else {
        if (desc->count == 1 && count == 2 && all[0].color[3] && all[1].color[3])
            join_halves(mesh->size, all);
        for (uint32_t t = 0; t < count && *made < desc->count; t++)
            if (all[t].color[3])
                triangles[(*made)++] = all[t];
    }
    free(all);
}

trispawn_status ts_fit_mesh(const trispawn_fit_desc *desc, const ts_mesh_target *target,
                            bool (*go_on)(void *user, double done), void *user,
                            ts_mesh_triangle *triangles, uint32_t *made) {
    uint32_t count = TS_MAX(desc->count, 2), rounds = (1u << desc->effort) - 1;
    /* Room for a round's new triangles, and for a cut-out's transparent ones. */
    uint32_t capacity = 3 * count + 32;
    fitter f = {.search.seed = desc->seed,
                .ranks = malloc(((size_t)capacity + 2) * sizeof *f.ranks),
                .is_new = malloc((size_t)capacity + 2),
                .count = count,
                .planned_passes = 9 + 2.5 * rounds,
                .go_on = go_on,
                .user = user};
    *made = 0;
    uint32_t zoom = ts_mesh_zoom(target);
    ts_mesh_target searched = *target;
    void *enlarged = zoom > 1 ? ts_mesh_enlarge(target, zoom, &searched) : NULL;
    if ((zoom > 1 && !enlarged) ||
        !ts_mesh_create(&f.search.mesh, &searched, zoom, count, capacity) || !f.ranks ||
        !f.is_new) {
        f.status = TRISPAWN_ERROR_MEMORY;
    } else {
        grow(&f);
        anneal(&f, rounds);
    }
    if (f.status == TRISPAWN_OK)
        finish(&f, desc, &searched, triangles, made);
    free(enlarged);
    free(f.ranks);
    free(f.is_new);
    ts_mesh_release(&f.search.mesh);
    return f.status;
}
