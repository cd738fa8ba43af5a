/* The grammar of shapes, meshes and fills. */
#include "spawn/shapes.h"
#include "recipe/value.h"

static bool scan_sides(ts_parser *parser, uint32_t most, uint32_t *sides) {
    uint64_t number;
    if (!ts_scan_integer(&parser->at, false, &number) || number < 3 || number > most)
        return false;
    *sides = (uint32_t)number;
    return true;
}

static bool scan_shape(ts_parser *parser, trispawn_shape *shape) {
    for (shape->sides = 0; shape->sides < TS_COUNT_OF(ts_shape_names); shape->sides++)
        if (ts_shape_names[shape->sides] && ts_scan_word(&parser->at, ts_shape_names[shape->sides]))
            return true;
    shape->sides = TRISPAWN_DISC;
    if (ts_scan_word(&parser->at, "disk") || ts_scan_word(&parser->at, "circle"))
        return true;
    if (ts_scan_word(&parser->at, "polygon:"))
        return scan_sides(parser, TRISPAWN_MAX_CORNERS, &shape->sides);
    if (!ts_scan_word(&parser->at, "star:") ||
        !scan_sides(parser, TRISPAWN_MAX_CORNERS / 2, &shape->sides) ||
        !ts_scan_word(&parser->at, ",") || !ts_scan_float_before(&parser->at, '+', &shape->inner))
        return false;
    shape->inner /= ts_scan_word(&parser->at, "%") ? 100 : 1;
    return shape->inner > 0 && shape->inner <= 1;
}

bool ts_parse_shapes(ts_parser *parser) {
    uint64_t *count = parser->value->integers;
    bool good;
    do {
        if (*count == TRISPAWN_MAX_SHAPES) {
            ts_put(&parser->complaint, "mixes more shapes than the limit of ");
            ts_put_integer(&parser->complaint, TRISPAWN_MAX_SHAPES);
            return false;
        }
        ts_put(&parser->canonical, *count ? "+" : "");
        good = scan_shape(parser, &parser->value->shapes[*count]);
        if (good)
            ts_put_shape(&parser->canonical, parser->value->shapes[(*count)++]);
    } while (good && ts_scan_word(&parser->at, "+"));
    return (good && ts_scan_end(&parser->at)) ||
           ts_complain(
               parser,
               "must be triangle, square, box, disc, polygon:N with N from 3 to 64, or "
               "star:N,INNER "
               "with N from 3 to 32 and INNER above 0 and at most 1; or several with + between");
}

/* A percentage is the size of a cell. */
static bool is_side_of_grid(ts_number cells) {
    if (cells.percent_of)
        return cells.value > 0;
    return cells.value >= 1 && cells.value <= TRISPAWN_MAX_GRID &&
           cells.value == (float)(int)cells.value;
}

bool ts_parse_mesh(ts_parser *parser) {
    const ts_number *args = parser->value->args;
    return ts_take_word(parser, "none") ||
           (ts_scan_args(parser, "ssu") && is_side_of_grid(args[0]) && is_side_of_grid(args[1])) ||
           ts_complain(parser, "must be COLUMNS,ROWS,JITTER: two whole numbers from 1 to 65535 "
                               "or a cell's sides as percentages, and a number from 0 to 1");
}

bool ts_parse_fill(ts_parser *parser) {
    if (ts_take_word(parser, "flat"))
        return true;
    parser->value->kind = TRISPAWN_FILL_SOFT;
    if (ts_take_word(parser, "soft"))
        return true;
    parser->value->kind = TRISPAWN_FILL_IMAGE;
    ts_put(&parser->canonical, "image:");
    return ts_scan_word(&parser->at, "image:")
               ? ts_take_path(parser)
               : ts_complain(parser, "must be flat, soft, image:FILE or image:DIR");
}
