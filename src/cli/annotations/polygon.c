/* Each part and each hole is traced along its pixels' edges, one step inside them. That gives the
 * mask again whether a reader tests pixel centres, as COCO's tools do, or truncates the vertices
 * and draws the edges too, as Ultralytics does. A loop of a thick mask is then simplified, and each
 * is joined to the earlier ones by a bridge with no width. */
#include "cli/annotations/polygon.h"

#include <stdlib.h>

enum { INSIDE = 1, TRACED = 2 /* its top edge is on a loop */ };

/* The mask's box, column by column, with a clear pixel all round. */
typedef struct bitmap {
    uint8_t *pixels;
    int32_t left, top; /* of its first pixel */
    ptrdiff_t rows;
} bitmap;

static uint8_t *pixel_at(const bitmap *map, int32_t x, int32_t y) {
    return map->pixels + (x - map->left) * map->rows + (y - map->top);
}

/* ---- COCO's run-length code ---- */

/* Start it with the first three. */
typedef struct run_reader {
    const char *at, *end;
    uint32_t height;
    uint32_t runs, earlier[2];
    uint32_t place, left; /* in the run inside the mask that is in hand */
} run_reader;

static uint32_t read_run(run_reader *in) {
    uint64_t length = 0;
    int shift = 0, letter;
    do {
        letter = *in->at++ - '0';
        length |= (uint64_t)(letter & 31) << shift;
        shift += 5;
    } while (letter & 32);
    length -= (uint64_t)(letter & 16 ? 1 : 0) << shift;
    length += in->runs++ > 2 ? in->earlier[0] : 0;
    in->earlier[0] = in->earlier[1];
    return in->earlier[1] = (uint32_t)length;
}

/* Gives the top of the mask's next run within one column, and returns its length, or 0. */
static uint32_t next_span(run_reader *in, int32_t *x, int32_t *y) {
    if (in->left == 0 && in->at < in->end)
        in->place += read_run(in);
    if (in->left == 0 && in->at < in->end)
        in->left = read_run(in);
    uint32_t length = TS_MIN(in->left, in->height - in->place % in->height);
    *x = (int32_t)(in->place / in->height);
    *y = (int32_t)(in->place % in->height);
    in->place += length;
    in->left -= length;
    return length;
}

/* ---- loops ---- */

static trispawn_status add_vertex(cli_polygon *polygon, int32_t x, int32_t y, size_t next) {
    return cli_append(&polygon->vertices, &(cli_vertex){x, y, next, false}, sizeof(cli_vertex));
}

/* Goes from the top left corner of pixel (x, y), with the mask on its right, and adds a vertex at
 * each turn. Pixels that meet only at a corner are different parts. */
static trispawn_status trace_loop(cli_polygon *polygon, const bitmap *map, int32_t x, int32_t y) {
    for (int32_t dx = 1, dy = 0;;) {
        if (dx == 1 && *pixel_at(map, x, y) & TRACED)
            return TRISPAWN_OK;
        if (dx == 1)
            *pixel_at(map, x, y) |= TRACED;
        x += dx;
        y += dy;
        bool on_right = *pixel_at(map, x + (dx - dy - 1) / 2, y + (dy + dx - 1) / 2),
             on_left = *pixel_at(map, x + (dx + dy - 1) / 2, y + (dy - dx - 1) / 2);
        if (on_right && !on_left)
            continue;
        const int32_t across = on_right ? dy : -dy, down = on_right ? -dx : dx;
        TS_TRY(add_vertex(polygon, CLI_PIXEL_STEPS * x - dy - down,
                          CLI_PIXEL_STEPS * y + dx + across, 0));
        dx = across;
        dy = down;
    }
}

static int64_t squared_distance(cli_vertex a, cli_vertex b) {
    return (int64_t)(a.x - b.x) * (a.x - b.x) + (int64_t)(a.y - b.y) * (a.y - b.y);
}

/* The vertex between `from` and `to` that lies farthest from their line, or `from` if none is past
 * the tolerance. Places count round the loop. */
static size_t farthest_between(const cli_vertex *loop, size_t count, size_t from, size_t to) {
    const double tolerance = 0.9 * CLI_PIXEL_STEPS;
    const cli_vertex a = loop[from % count], b = loop[to % count];
    double most = tolerance * tolerance * (double)squared_distance(a, b);
    size_t found = from;
    for (size_t i = from + 1; i < to; i++) {
        const cli_vertex *p = &loop[i < count ? i : i - count];
        double cross = (double)(b.x - a.x) * (p->y - a.y) - (double)(b.y - a.y) * (p->x - a.x);
        if (cross * cross > most) {
            most = cross * cross;
            found = i;
        }
    }
    return found;
}

/* Douglas and Peucker's method, from the loop's outermost vertices, so that its box stays. Returns
 * how many are left. */
static size_t simplify(cli_vertex *loop, size_t count) {
    size_t outermost[4] = {0}, kept = 0;
    for (size_t i = 1; i < count; i++) {
        outermost[0] = loop[i].x < loop[outermost[0]].x ? i : outermost[0];
        outermost[1] = loop[i].x > loop[outermost[1]].x ? i : outermost[1];
        outermost[2] = loop[i].y < loop[outermost[2]].y ? i : outermost[2];
        outermost[3] = loop[i].y > loop[outermost[3]].y ? i : outermost[3];
    }
    for (size_t i = 0; i < 4; i++)
        loop[outermost[i]].kept = true;
    for (size_t from = outermost[0], to; from < outermost[0] + count;) {
        for (to = from + 1; !loop[to % count].kept;)
            to++;
        size_t farthest = farthest_between(loop, count, from, to);
        loop[farthest % count].kept = true;
        from = farthest == from ? to : from;
    }
    for (size_t i = 0; i < count; i++)
        kept += loop[i].kept;
    if (kept < 4)
        return count;
    for (size_t i = 0, to = 0; i < count; i++)
        if (loop[i].kept)
            loop[to++] = loop[i];
    return kept;
}

/* Simplifying moves an edge by a fraction of a pixel, which only a thick loop can spare. */
static bool is_thick(const cli_vertex *loop, size_t count) {
    enum { LEAST_AREA_OVER_PERIMETER = 8 * CLI_PIXEL_STEPS };
    int64_t area = 0, perimeter = 0;
    for (size_t i = 0, before = count - 1; i < count; before = i++) {
        area += (int64_t)loop[i].x * (loop[i].y - loop[before].y);
        perimeter += abs(loop[i].x - loop[before].x) + abs(loop[i].y - loop[before].y);
    }
    return llabs(area) >= LEAST_AREA_OVER_PERIMETER * perimeter;
}

/* Links the vertices from `first` on in a ring, and that to the earlier ones where a sample of both
 * come nearest. */
static trispawn_status join_loop(cli_polygon *polygon, size_t first) {
    enum { OWN_SAMPLES = 64, EARLIER_SAMPLES = 256 };
    cli_vertex *all = cli_vertices_of(polygon);
    const size_t end = cli_vertex_count(polygon);
    for (size_t i = first; i < end; i++)
        all[i].next = i + 1 < end ? i + 1 : first;
    if (first == 0)
        return TRISPAWN_OK;
    size_t own = first, earlier = 0;
    int64_t least = INT64_MAX;
    for (size_t i = first; i < end; i += (end - first) / OWN_SAMPLES + 1)
        for (size_t k = 0; k < first; k += first / EARLIER_SAMPLES + 1)
            if (squared_distance(all[i], all[k]) < least)
                least = squared_distance(all[own = i], all[earlier = k]);
    const cli_vertex out = all[own], back = all[earlier];
    all[earlier].next = end;
    all[own].next = end + 1;
    TS_TRY(add_vertex(polygon, out.x, out.y, out.next));
    return add_vertex(polygon, back.x, back.y, back.next);
}

trispawn_status cli_trace_polygon(cli_polygon *polygon, const trispawn_mask *mask,
                                  uint32_t height) {
    const run_reader start = {mask->counts, mask->counts + mask->bytes, .height = height};
    const int32_t *box = mask->box;
    const size_t rows = (size_t)(box[3] - box[1]) + 2, bytes = rows * (size_t)(box[2] - box[0] + 2);
    TS_TRY(cli_make_room(&polygon->pixels, bytes));
    const bitmap map = {memset(polygon->pixels.data, 0, bytes), box[0] - 1, box[1] - 1,
                        (ptrdiff_t)rows};
    int32_t x, y;
    run_reader in = start;
    for (uint32_t length; (length = next_span(&in, &x, &y));)
        memset(pixel_at(&map, x, y), INSIDE, length);

    polygon->vertices.count = 0;
    for (in = start; next_span(&in, &x, &y);) { /* every loop has the top of some run */
        if (*pixel_at(&map, x, y) & TRACED)
            continue;
        const size_t first = cli_vertex_count(polygon);
        TS_TRY(trace_loop(polygon, &map, x, y));
        cli_vertex *loop = cli_vertices_of(polygon) + first;
        const size_t count = cli_vertex_count(polygon) - first;
        if (is_thick(loop, count))
            polygon->vertices.count = (first + simplify(loop, count)) * sizeof *loop;
        TS_TRY(join_loop(polygon, first));
    }
    return TRISPAWN_OK;
}

void cli_free_polygon(cli_polygon *polygon) {
    free(polygon->vertices.data);
    free(polygon->pixels.data);
}
