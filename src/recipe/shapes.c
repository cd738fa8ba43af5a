/* The grammar of shapes, meshes and fills. */
#include "recipe/value.h"

static bool scan_sides(ts_parser *parser, uint32_t most, uint32_t *sides) {
    uint64_t number;
    if (!ts_scan_integer(&parser->at, false, &number) || number < 3 || number > most)
        return false;
    *sides = (uint32_t)number;
    ts_put_integer(&parser->canonical, number);
    return true;
}

static bool scan_shape(ts_parser *parser, trispawn_shape *shape) {
    static const struct {
        const char *name, *spelling;
        uint32_t sides;
    } NAMED[] = {{"triangle", "triangle", 3},     {"square", "square", 4},
                 {"box", "box", TRISPAWN_BOX},    {"disc", "disc", TRISPAWN_DISC},
                 {"disk", "disc", TRISPAWN_DISC}, {"circle", "disc", TRISPAWN_DISC}};
    for (size_t i = 0; i < TS_COUNT_OF(NAMED); i++)
        if (ts_scan_word(&parser->at, NAMED[i].name)) {
            ts_put(&parser->canonical, NAMED[i].spelling);
            shape->sides = NAMED[i].sides;
            return true;
        }
    if (ts_scan_word(&parser->at, "polygon:")) {
        ts_put(&parser->canonical, "polygon:");
        return scan_sides(parser, TRISPAWN_MAX_CORNERS, &shape->sides);
    }
    ts_put(&parser->canonical, "star:");
    if (!ts_scan_word(&parser->at, "star:") ||
        !scan_sides(parser, TRISPAWN_MAX_CORNERS / 2, &shape->sides) ||
        !ts_scan_word(&parser->at, ",") || !ts_scan_float_before(&parser->at, '+', &shape->inner))
        return false;
    shape->inner /= ts_scan_word(&parser->at, "%") ? 100 : 1;
    ts_put(&parser->canonical, ",");
    ts_put_float(&parser->canonical, shape->inner);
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
        good = scan_shape(parser, &parser->value->shapes[(*count)++]);
    } while (good && ts_scan_word(&parser->at, "+"));
    return (good && ts_scan_end(&parser->at)) ||
           ts_complain(
               parser,
               "must be triangle, square, box, disc, polygon:N with N from 3 to 64, or "
               "star:N,INNER "
               "with N from 3 to 32 and INNER above 0 and at most 1; or several with + between");
}

static bool is_side_of_grid(ts_number cells) {
    return cells.value >= 1 && cells.value <= TRISPAWN_MAX_GRID &&
           cells.value == (float)(int)cells.value;
}

bool ts_parse_mesh(ts_parser *parser) {
    const ts_number *args = parser->value->args;
    return ts_take_word(parser, "none") ||
           (ts_scan_args(parser, "--u") && is_side_of_grid(args[0]) && is_side_of_grid(args[1])) ||
           ts_complain(parser, "must be COLUMNS,ROWS,JITTER: two whole numbers from 1 to 65535, "
                               "and one from 0 to 1");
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
               : ts_complain(parser, "must be flat, soft or image:FILE");
}
