#include "fit/mesh_edges.h"

#include <stdlib.h>

static uint32_t next_edge(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static uint32_t previous_edge(uint32_t edge) {
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

static uint32_t take_slot(ts_mesh_slots *slots) {
    return slots->spare_count ? slots->spare[--slots->spare_count] : slots->end++;
}

static void set_edge(ts_mesh *mesh, uint32_t edge, ts_half_edge value) {
    mesh->edges[edge] = value;
    mesh->vertices[value.from].edge = edge;
    if (value.twin != TS_MESH_NONE)
        mesh->edges[value.twin].twin = edge;
}

/* A strip of triangles between the long sides, whose vertices alternate between them. */
static void lay_strip(ts_mesh *mesh, uint32_t cells) {
    bool wide = mesh->size.x >= mesh->size.y;
    for (uint32_t i = 0; i < 2 * cells + 2; i++) {
        int32_t along = (int32_t)((int64_t)(wide ? mesh->size.x : mesh->size.y) * (i / 2) / cells);
        mesh->vertices[take_slot(&mesh->vertex_slots)].at =
            wide ? (ts_mesh_point){along, i % 2 ? 0 : mesh->size.y}
                 : (ts_mesh_point){i % 2 ? mesh->size.x : 0, along};
    }
    for (uint32_t t = 0, shared = TS_MESH_NONE; t < 2 * cells; t++) {
        uint32_t corners[4] = {t + t % 2, t + 1 - t % 2, t + 2, t + t % 2};
        uint32_t first = 3 * take_slot(&mesh->triangle_slots);
        for (uint32_t i = 0; i < 3; i++) {
            ts_mesh_sum sum = ts_mesh_edge_sum(&mesh->sums, mesh->vertices[corners[i]].at,
                                               mesh->vertices[corners[i + 1]].at);
            set_edge(mesh, first + i, (ts_half_edge){sum, corners[i], i ? TS_MESH_NONE : shared});
        }
        shared = first + 1 + t % 2;
    }
}

bool ts_mesh_create(ts_mesh *mesh, const ts_mesh_target *target, uint32_t zoom, uint32_t count,
                    uint32_t capacity) {
    *mesh = (ts_mesh){.size = {(int32_t)(target->width / zoom) * TS_MESH_GRID,
                               (int32_t)(target->height / zoom) * TS_MESH_GRID},
                      .capacity = capacity};
    size_t triangles = capacity, vertices = triangles + 2;
    if (!ts_mesh_sums_build(&mesh->sums, target, zoom) ||
        !(mesh->edges = malloc(3 * triangles * sizeof *mesh->edges)) ||
        !(mesh->vertices = malloc(vertices * sizeof *mesh->vertices)) ||
        !(mesh->triangle_slots.spare = malloc(triangles * sizeof(uint32_t))) ||
        !(mesh->vertex_slots.spare = malloc(vertices * sizeof(uint32_t))))
        return false;
    uint32_t cells = TS_MAX(target->width, target->height) / TS_MIN(target->width, target->height);
    lay_strip(mesh, TS_MIN(cells, count / 2));
    return true;
}

void ts_mesh_release(ts_mesh *mesh) {
    ts_mesh_sums_release(&mesh->sums);
    free(mesh->edges);
    free(mesh->vertices);
    free(mesh->triangle_slots.spare);
    free(mesh->vertex_slots.spare);
}

static void add_side(const ts_mesh *mesh, ts_half_edge side, ts_cavity *cavity) {
    cavity->at[cavity->sides] = mesh->vertices[side.from].at;
    cavity->rim[cavity->sides++] = side;
}

static void repeat_sides(ts_cavity *cavity) {
    for (uint32_t i = 0; i < cavity->sides; i++) {
        cavity->rim[cavity->sides + i] = cavity->rim[i];
        cavity->at[cavity->sides + i] = cavity->at[i];
    }
}

bool ts_cavity_of_vertex(const ts_mesh *mesh, uint32_t vertex, ts_cavity *cavity) {
    ts_mesh_point at = mesh->vertices[vertex].at;
    bool beside = at.x == 0 || at.x == mesh->size.x, above = at.y == 0 || at.y == mesh->size.y;
    if (beside && above)
        return false;
    cavity->sides = cavity->triangle_count = 0;
    cavity->on_border = beside || above;
    uint32_t first = mesh->vertices[vertex].edge, edge, back;
    while (cavity->on_border && mesh->edges[first].twin != TS_MESH_NONE)
        first = next_edge(mesh->edges[first].twin);
    edge = first;
    do {
        if (cavity->sides == TS_MESH_MAX_SIDES - 1)
            return false;
        cavity->triangles[cavity->triangle_count++] = edge / 3;
        add_side(mesh, mesh->edges[next_edge(edge)], cavity);
        back = previous_edge(edge);
        edge = mesh->edges[back].twin;
    } while (edge != first && edge != TS_MESH_NONE);
    if (cavity->on_border) {
        uint32_t last = mesh->edges[back].from;
        ts_mesh_sum sum = ts_mesh_edge_sum(&mesh->sums, mesh->vertices[last].at, cavity->at[0]);
        add_side(mesh, (ts_half_edge){sum, last, TS_MESH_NONE}, cavity);
    }
    repeat_sides(cavity);
    return true;
}

void ts_cavity_of_edge(const ts_mesh *mesh, uint32_t edge, ts_cavity *cavity) {
    uint32_t halves[2] = {edge, mesh->edges[edge].twin};
    cavity->sides = cavity->triangle_count = 0;
    cavity->on_border = halves[1] == TS_MESH_NONE;
    for (int i = 0; i < 2 - cavity->on_border; i++) {
        cavity->triangles[cavity->triangle_count++] = halves[i] / 3;
        add_side(mesh, mesh->edges[next_edge(halves[i])], cavity);
        add_side(mesh, mesh->edges[previous_edge(halves[i])], cavity);
    }
    if (cavity->on_border)
        add_side(mesh, mesh->edges[edge], cavity);
    repeat_sides(cavity);
}

/* `before` and `after` are the twins of the first and last spokes, unless the fan goes all round.
 */
static void fill(ts_mesh *mesh, const ts_cavity *cavity, const ts_fan *fan, uint32_t apex,
                 uint32_t before, uint32_t after) {
    ts_mesh_slots *slots = &mesh->triangle_slots;
    for (uint32_t i = cavity->triangle_count; i-- > 0;) {
        mesh->edges[(size_t)3 * cavity->triangles[i]].from = TS_MESH_NONE;
        slots->spare[slots->spare_count++] = cavity->triangles[i];
    }
    const ts_half_edge *rim = cavity->rim + fan->first;
    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t edge = 3 * take_slot(slots);
        if (i == 0 && fan->count == cavity->sides)
            after = edge;
        set_edge(mesh, edge, (ts_half_edge){fan->spokes[i], apex, before});
        set_edge(mesh, edge + 1, rim[i]);
        set_edge(mesh, edge + 2,
                 (ts_half_edge){ts_mesh_reversed(fan->spokes[i + 1]), rim[i + 1].from,
                                i + 1 == fan->count ? after : TS_MESH_NONE});
        before = edge + 2;
    }
}

uint32_t ts_mesh_fill_round(ts_mesh *mesh, const ts_cavity *cavity, const ts_fan *fan,
                            uint32_t vertex) {
    if (vertex == TS_MESH_NONE)
        vertex = take_slot(&mesh->vertex_slots);
    mesh->vertices[vertex].at = fan->apex;
    fill(mesh, cavity, fan, vertex, TS_MESH_NONE, TS_MESH_NONE);
    return vertex;
}

void ts_mesh_fill_across(ts_mesh *mesh, const ts_cavity *cavity, const ts_fan *fan,
                         uint32_t inside) {
    const ts_half_edge *rim = cavity->rim + fan->first;
    fill(mesh, cavity, fan, rim[-1].from, rim[-1].twin, rim[fan->count].twin);
    if (inside != TS_MESH_NONE) {
        mesh->vertices[inside].edge = TS_MESH_NONE;
        mesh->vertex_slots.spare[mesh->vertex_slots.spare_count++] = inside;
    }
}

bool ts_mesh_reorder(ts_mesh *mesh, const uint64_t *order) {
    ts_half_edge *edges = malloc((size_t)3 * mesh->capacity * sizeof *edges);
    ts_mesh_vertex *vertices = malloc(((size_t)mesh->capacity + 2) * sizeof *vertices);
    if (!edges || !vertices) {
        free(edges);
        free(vertices);
        return false;
    }
    /* No slot will be spare, so those lists can hold the new numbers. */
    uint32_t *triangle_of = mesh->triangle_slots.spare, *vertex_of = mesh->vertex_slots.spare;
    uint32_t count = ts_mesh_count(mesh), vertex_count = 0;
    for (uint32_t t = 0; t < count; t++)
        triangle_of[(uint32_t)order[t]] = t;
    for (uint32_t v = 0; v < mesh->vertex_slots.end; v++)
        vertex_of[v] = TS_MESH_NONE;
    for (uint32_t i = 0; i < 3 * count; i++) {
        ts_half_edge edge = mesh->edges[3 * (uint32_t)order[i / 3] + i % 3];
        if (vertex_of[edge.from] == TS_MESH_NONE) {
            vertices[vertex_count] = (ts_mesh_vertex){mesh->vertices[edge.from].at, i};
            vertex_of[edge.from] = vertex_count++;
        }
        edge.from = vertex_of[edge.from];
        if (edge.twin != TS_MESH_NONE)
            edge.twin = 3 * triangle_of[edge.twin / 3] + edge.twin % 3;
        edges[i] = edge;
    }
    free(mesh->edges);
    free(mesh->vertices);
    mesh->edges = edges;
    mesh->vertices = vertices;
    mesh->triangle_slots = (ts_mesh_slots){count, 0, triangle_of};
    mesh->vertex_slots = (ts_mesh_slots){vertex_count, 0, vertex_of};
    return true;
}
