#include "fit/export.h"

#include "core/trig.h"
#include "fit/index.h"
#include "spawn/rows.h"

typedef struct row {
    float x, y, radius, angle, stretch, sides, opacity;
    uint32_t color;
} row;

static void set(float *array, size_t i, float value) {
    if (array)
        array[i] = value + 0.0f; /* never -0 */
}

static void write_row(const trispawn_particles *to, size_t i, const row *from) {
    float *const corners[] = {to->u0, to->v0, to->u1, to->v1, to->u2, to->v2};
    set(to->x, i, from->x);
    set(to->y, i, from->y);
    set(to->radius, i, from->radius);
    set(to->angle, i, from->angle);
    set(to->stretch, i, from->stretch);
    set(to->sides, i, from->sides);
    set(to->opacity, i, from->opacity);
    for (int k = 0; k < 6; k++)
        set(corners[k], i, 0);
    for (int c = 0; c < 3; c++)
        to->color[i * to->color_pitch + c] = (uint8_t)(from->color >> 8 * c);
}

void ts_export_triangle(const trispawn_particles *particles, size_t i, const float corners[6],
                        float step, uint32_t color, float opacity) {
    const row made = {.stretch = 1, .sides = 3, .opacity = opacity, .color = color};
    float scaled[6];
    for (int k = 0; k < 6; k++)
        scaled[k] = corners[k] * step + 0.0f;
    write_row(particles, i, &made);
    ts_set_triangle(particles, i, scaled);
}

/* Its radius is half its width, and it is stretched to its length. */
static void export_axes(const trispawn_particles *particles, size_t i, const ts_fit_shape *shape,
                        float step) {
    const float *p = shape->p, dx = p[2] - p[0], dy = p[3] - p[1];
    /* No more digits than keep its outline within about half a step. */
    const float length = sqrtf(dx * dx + dy * dy), longer = TS_MAX(length, p[4]);
    const float turns = longer < 100 ? 1 : longer < 200 ? 2 : 10;
    const float stretches = p[4] < 16 ? 10 : p[4] < 160 ? 100 : 1000;
    const row made = {
        .x = (p[0] + p[2]) / 2 * step,
        .y = (p[1] + p[3]) / 2 * step,
        .radius = p[4] / 2 * step,
        .angle = rintf(turns * ts_angle_of(dx < 0 ? -dx : dx, dx < 0 ? -dy : dy)) / turns,
        .stretch = rintf(stretches * length / p[4]) / stretches,
        .sides = ts_fit_kind(shape) == TRISPAWN_FIT_DISC ? TRISPAWN_DISC : TRISPAWN_BOX,
        .opacity = shape->opacity,
        .color = shape->look};
    write_row(particles, i, &made);
}

void ts_export_nothing(const trispawn_particles *particles, size_t first, size_t end) {
    const row nothing = {.stretch = 1, .sides = 3};
    for (size_t i = first; i < end; i++)
        write_row(particles, i, &nothing);
}

void ts_export_shapes(const ts_fit_plan *plan, const ts_fit_shape *shapes,
                      const trispawn_particles *particles, size_t first, size_t rows) {
    const float step = plan->step * TS_FIT_GRAIN;
    size_t next = first;
    for (uint32_t i = 0; i < plan->count; i++) {
        /* The last visit has rounded it already, unless it was left out. */
        ts_fit_shape shape = shapes[i];
        shape.opacity = plan->opacity > 0 ? plan->opacity : ts_fit_short_opacity(shape.opacity);
        for (int k = 0; k < 6; k++)
            shape.p[k] = rintf(shape.p[k] / TS_FIT_GRAIN);
        if (ts_fit_kind(&shape) == TRISPAWN_FIT_TRIANGLE)
            ts_export_triangle(particles, next++, shape.p, step, shape.look, shape.opacity);
        else if (shape.look)
            export_axes(particles, next++, &shape, step);
    }
    ts_export_nothing(particles, next, first + rows);
}
