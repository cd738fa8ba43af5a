/* A mask as one polygon, whatever its parts and holes. */
#ifndef TS_CLI_ANNOTATIONS_POLYGON_H
#define TS_CLI_ANNOTATIONS_POLYGON_H

#include "cli/cli.h"

enum { CLI_PIXEL_STEPS = 8 };

typedef struct cli_vertex {
    int32_t x, y; /* in steps */
    size_t next;
    bool kept;
} cli_vertex;

/* Start it as zeros. It keeps its memory from mask to mask. */
typedef struct cli_polygon {
    cli_bytes vertices; /* a ring, from the first round to it again */
    cli_bytes pixels;
} cli_polygon;

static inline cli_vertex *cli_vertices_of(const cli_polygon *polygon) {
    return (cli_vertex *)(void *)polygon->vertices.data;
}

static inline size_t cli_vertex_count(const cli_polygon *polygon) {
    return polygon->vertices.count / sizeof(cli_vertex);
}

/* `height` is that of the mask's picture. The polygon has at least three vertices. */
trispawn_status cli_trace_polygon(cli_polygon *polygon, const trispawn_mask *mask, uint32_t height);
void cli_free_polygon(cli_polygon *polygon);

#endif
