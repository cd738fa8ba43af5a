#include "recipe/rows.h"

#include <stdlib.h>

#include "core/request.h"
#include "recipe/recipe.h"
#include "spawn/particles.h"
#include "spawn/rows.h"

static trispawn_status out_of_memory(trispawn_context *context) {
    return ts_fail(context, TRISPAWN_ERROR_MEMORY, "out of memory for a recipe's shapes");
}

static int numbers_in(ts_row_kind kind) {
    return kind >= TS_ROW_FACET ? 6 : 5;
}

static trispawn_status append(trispawn_context *context, ts_row_list *list, const ts_row *row) {
    if (list->count == TRISPAWN_MAX_FIT_COUNT)
        return ts_invalid(context, "a recipe carries at most %d shapes", TRISPAWN_MAX_FIT_COUNT);
    if (list->count == list->capacity) {
        ts_row *grown = realloc(list->rows, (list->capacity = 2 * list->count + 64) * sizeof *row);
        if (!grown)
            return out_of_memory(context);
        list->rows = grown;
    }
    list->rows[list->count++] = *row;
    return TRISPAWN_OK;
}

trispawn_status ts_read_row(trispawn_context *context, ts_row_kind kind, const char *value,
                            ts_row_list *list) {
    ts_row row = {.kind = kind};
    bool good = value != NULL;
    for (int k = 0; good && k < numbers_in(kind); k++)
        good = ts_scan_float(&value, &row.numbers[k]) && ts_scan_word(&value, ",");
    if (good && ts_scan_color(&value, &row.color) && ts_scan_word(&value, ",") &&
        ts_scan_float(&value, &row.opacity) && ts_scan_end(&value))
        return append(context, list, &row);
    return ts_invalid(context, "a shape must be %s,COLOR,OPACITY",
                      kind >= TS_ROW_FACET ? "X0,Y0,X1,Y1,X2,Y2" : "X,Y,RADIUS,STRETCH,ANGLE");
}

static void put_row(ts_text *text, const ts_row *row) {
    char number[TS_NUMBER_BYTES];
    ts_put_choice(text, TS_ROW_KINDS, (int)row->kind);
    ts_put(text, " = ");
    for (int k = 0; k < numbers_in(row->kind); k++) {
        ts_put_bytes(text, number, (size_t)(ts_format_float(number, row->numbers[k]) - number));
        ts_put(text, ",");
    }
    ts_put_hex(text, row->color, 6);
    ts_put(text, ",");
    ts_put_bytes(text, number, (size_t)(ts_format_float(number, row->opacity) - number));
    ts_put(text, "\n");
}

static void store_row(const trispawn_particles *to, size_t i, const ts_row *row) {
    bool cornered = row->kind >= TS_ROW_FACET;
    if (to->u0)
        ts_set_triangle(to, i, cornered ? row->numbers : (const float[6]){0});
    if (to->sides)
        to->sides[i] = cornered ? 3 : row->kind == TS_ROW_BOX ? TRISPAWN_BOX : TRISPAWN_DISC;
    if (to->stretch)
        to->stretch[i] = 1;
    float *const posed[] = {to->x, to->y, to->radius, to->stretch, to->angle};
    for (size_t k = 0; !cornered && k < TS_COUNT_OF(posed); k++)
        posed[k][i] = row->numbers[k];
    to->opacity[i] = row->opacity;
    for (size_t c = 0; c < 3; c++)
        to->color[3 * i + c] = (uint8_t)(row->color >> (16 - 8 * c));
}

static trispawn_status make_rows(trispawn_context *context, const ts_row_list *list,
                                 ts_rows **made) {
    ts_attribute_set arrays = TS_BASIC_ATTRIBUTES & ~TS_HAS(velocity);
    ts_text text = {0};
    for (const ts_row *row = list->rows; row < list->rows + list->count; row++) {
        arrays |= row->kind >= TS_ROW_FACET ? TS_CORNER_ATTRIBUTES : TS_HAS(stretch);
        arrays |= row->kind == TS_ROW_FACET ? 0 : TS_HAS(sides);
        put_row(&text, row);
    }
    ts_rows *rows = malloc(sizeof *rows + text.length + 1);
    if (!rows)
        return out_of_memory(context);
    atomic_init(&rows->holders, 1);
    rows->particles = (trispawn_particles)TRISPAWN_PARTICLES_INIT;
    rows->particles.count = list->count;
    trispawn_status status = ts_alloc_particles(context, arrays, &rows->particles, &rows->arrays);
    if (status != TRISPAWN_OK) {
        free(rows);
        return status;
    }
    text = (ts_text){rows->text, text.length + 1, 0};
    for (size_t i = 0; i < list->count; i++) {
        store_row(&rows->particles, i, &list->rows[i]);
        put_row(&text, &list->rows[i]);
    }
    *made = rows;
    return TRISPAWN_OK;
}

trispawn_status ts_carry_rows(trispawn_context *context, trispawn_recipe *recipe,
                              const ts_row_list *list) {
    ts_rows *rows;
    TS_TRY(make_rows(context, list, &rows));
    const ts_setting *csv = recipe->sheets[0].settings[TS_OPTION_CSV];
    trispawn_status status =
        csv && !csv->file ? TRISPAWN_OK : ts_recipe_set(context, recipe, TS_OPTION_CSV, "-", NULL);
    if (status != TRISPAWN_OK) {
        ts_release_rows(rows);
        return status;
    }
    ts_drop_rows(recipe);
    recipe->rows = rows;
    return TRISPAWN_OK;
}

/* Appends particle i, unless it does not show. */
static trispawn_status take_particle(trispawn_context *context, const trispawn_particles *all,
                                     uint64_t i, ts_row_list *list) {
    trispawn_particles one = ts_slice_particles(all, i, 1);
    trispawn_layer layer = {sizeof layer, NULL, &one, NULL, NULL};
    trispawn_contour edge;
    TS_TRY(trispawn_contours(context, NULL, &layer, 0, &edge));
    if (!edge.shows)
        return TRISPAWN_OK;
    float sides = one.sides ? *one.sides : 3;
    ts_row row = {
        sides == TRISPAWN_BOX ? TS_ROW_BOX : TS_ROW_DISC,
        {*one.x, *one.y, *one.radius, one.stretch ? *one.stretch : 1, one.angle ? *one.angle : 0},
        one.opacity ? *one.opacity : 1,
        one.color ? (uint32_t)(one.color[0] << 16 | one.color[1] << 8 | one.color[2]) : 0xFFFFFF};
    if (edge.corners == 3) {
        row.kind = one.u0 && !one.sides ? TS_ROW_FACET : TS_ROW_TRIANGLE;
        memcpy(row.numbers, edge.points, sizeof row.numbers);
    } else if (sides > TRISPAWN_BOX || (one.irregular && *one.irregular != 0)) {
        return ts_invalid(context, "a recipe carries only triangles, discs and boxes");
    }
    return append(context, list, &row);
}

trispawn_status trispawn_recipe_set_particles(trispawn_context *context, trispawn_recipe *recipe,
                                              const trispawn_particles *particles) {
    trispawn_particles all;
    TS_TRY(ts_enter(context));
    TS_TRY(ts_read_particles(context, &all, particles));
    if (!recipe || all.memory != TRISPAWN_MEMORY_HOST)
        return ts_invalid(context, "carrying particles needs a recipe, and arrays in host memory");
    ts_row_list list = {0};
    trispawn_status status = TRISPAWN_OK;
    for (uint64_t i = 0; status == TRISPAWN_OK && i < all.count; i++)
        status = take_particle(context, &all, i, &list);
    if (status == TRISPAWN_OK && list.count == 0) /* a line must say that there are shapes */
        status = append(context, &list, &(ts_row){.kind = TS_ROW_TRIANGLE});
    if (status == TRISPAWN_OK)
        status = ts_carry_rows(context, recipe, &list);
    free(list.rows);
    return status;
}

/* Threads that share the recipe may both complete its rows. The first to finish is kept. */
static trispawn_status complete(trispawn_context *context, trispawn_recipe *recipe,
                                const trispawn_requests *requests) {
    ts_completed_rows *made = calloc(1, sizeof *made), *none = NULL;
    if (!made)
        return out_of_memory(context);
    made->particles = recipe->rows->particles;
    trispawn_status status =
        trispawn_complete_table(context, requests->scenes, 1, requests->layers->scene != NULL,
                                &made->particles, NULL, &made->added);
    if (status != TRISPAWN_OK || !atomic_compare_exchange_strong(&recipe->completed, &none, made))
        ts_free_completed_rows(made);
    return status;
}

trispawn_status ts_use_rows(trispawn_context *context, const trispawn_recipe *recipe,
                            trispawn_requests *requests) {
    if (requests->layer_count > 1)
        return ts_invalid(context, "fitted shapes are one layer, but the options name %u",
                          requests->layer_count);
    if (!recipe->completed)
        TS_TRY(complete(context, (trispawn_recipe *)recipe, requests));
    requests->particles = recipe->completed->particles;
    requests->scenes->count = requests->particles.count;
    requests->layers->particles = &requests->particles;
    trispawn_draw_desc *look = requests->looks;
    if (!requests->particles.sides && look->blend == TRISPAWN_BLEND_OVER &&
        look->rule < TRISPAWN_RULE_CIMG)
        look->blend = TRISPAWN_BLEND_MESH;
    return TRISPAWN_OK;
}
