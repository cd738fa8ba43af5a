/* The grammar of options made of colours. */
#include <string.h>

#include "recipe/value.h"

static const char ALONG[] = "chance|x|y|radius|age"; /* in the order of trispawn_along */

bool ts_parse_channel(ts_parser *parser) {
    const char **at = &parser->at;
    uint64_t *ends = parser->value->integers;
    bool read = ts_scan_integer(at, true, &ends[0]);
    ends[1] = ends[0];
    if (read && ts_scan_word(at, ".."))
        read = ts_scan_integer(at, true, &ends[1]);
    if (!read || !ts_scan_end(at) || TS_MAX(ends[0], ends[1]) > 255)
        return ts_complain(parser, "must be V or LO..HI, in whole numbers from 0 to 255");
    if (ends[0] > ends[1])
        return ts_complain(parser, "the range is reversed: the lower end comes first");
    ts_put_integer(&parser->canonical, ends[0]);
    if (ends[0] != ends[1]) {
        ts_put(&parser->canonical, "..");
        ts_put_integer(&parser->canonical, ends[1]);
    }
    return true;
}

static bool scan_stops(ts_parser *parser, const char **at) {
    ts_value *value = parser->value;
    do {
        if (value->stop_count == TRISPAWN_MAX_STOPS) {
            ts_put(&parser->complaint, "has more colours than the limit of ");
            ts_put_integer(&parser->complaint, TRISPAWN_MAX_STOPS);
            return false;
        }
        uint32_t *stop = &value->stops[value->stop_count];
        if (!ts_scan_color(at, stop)) {
            ts_put(&parser->complaint, "needs colours as #rrggbb,#rrggbb,... or one of ");
            return ts_complain_of_name(parser, trispawn_palette_at);
        }
        ts_put(&parser->canonical, value->stop_count++ ? "," : "");
        ts_put_color(&parser->canonical, *stop);
    } while (ts_scan_word(at, ","));
    return true;
}

/* A named palette is stored as its colours, so that a recipe outlives any change to it. */
static bool parse_palette(ts_parser *parser, trispawn_coloring_kind kind) {
    parser->value->kind = (int)kind;
    ts_put(&parser->canonical, kind == TRISPAWN_COLORING_RAMP ? "ramp:" : "palette:");
    const trispawn_builtin *named = ts_scan_builtin(&parser->at, trispawn_palette_at);
    const char *named_stops = named ? named->text : NULL;
    if (!scan_stops(parser, named ? &named_stops : &parser->at))
        return false;
    if (ts_scan_end(&parser->at))
        return true;
    int along = ts_scan_word(&parser->at, "@") ? ts_find_choice(parser->at, ALONG) : -1;
    if (along < 0)
        return ts_complain(parser, "must have commas between its colours, and after them only "
                                   "@x, @y, @radius or @age");
    parser->value->along = (trispawn_along)along;
    if (along != TRISPAWN_ALONG_CHANCE) {
        ts_put(&parser->canonical, "@");
        ts_put_choice(&parser->canonical, ALONG, along);
    }
    return true;
}

static bool is_one_color(const char *text, uint32_t *color) {
    return ts_scan_color(&text, color) && ts_scan_end(&text);
}

/* The side comes after the last comma, since a file's name may hold others. */
static bool parse_sample(ts_parser *parser) {
    ts_value *value = parser->value;
    const char *comma = strrchr(parser->at, ','), *side = comma ? comma + 1 : "";
    if (comma == parser->at || !ts_scan_integer(&side, false, value->integers) ||
        !ts_scan_end(&side) || value->integers[0] == 0)
        return ts_complain(parser,
                           "must be sample:FILE,SIDE, with the window's side in whole pixels");
    value->kind = TRISPAWN_COLORING_SAMPLE;
    value->path_end = comma;
    ts_put(&parser->canonical, "sample:");
    return ts_take_path(parser);
}

bool ts_parse_coloring(ts_parser *parser) {
    if (ts_take_word(parser, "channels"))
        return true;
    if (ts_scan_word(&parser->at, "palette:") || is_one_color(parser->at, parser->value->stops))
        return parse_palette(parser, TRISPAWN_COLORING_PALETTE);
    if (ts_scan_word(&parser->at, "ramp:"))
        return parse_palette(parser, TRISPAWN_COLORING_RAMP);
    if (ts_scan_word(&parser->at, "sample:"))
        return parse_sample(parser);
    if (!ts_scan_word(&parser->at, "image:"))
        return ts_complain(parser, "must be channels, #rrggbb, palette:NAME, palette:#a,#b,..., "
                                   "ramp: with the same, image:FILE or sample:FILE,SIDE");
    parser->value->kind = TRISPAWN_COLORING_IMAGE;
    ts_put(&parser->canonical, "image:");
    return ts_take_path(parser);
}

static bool parse_scene_colors(ts_parser *parser, trispawn_coloring_kind kind) {
    bool good = parse_palette(parser, kind) &&
                (parser->value->along == TRISPAWN_ALONG_CHANCE ||
                 ts_complain(parser, "takes no @: each scene has one colour, at random"));
    parser->value->coloring = kind;
    parser->value->kind = TRISPAWN_BACKGROUND_PALETTE;
    return good;
}

bool ts_parse_background(ts_parser *parser) {
    static const char NAMED[] = "transparent|classic";
    ts_value *value = parser->value;
    int choice = ts_find_choice(parser->at, NAMED);
    if (choice >= 0) {
        value->kind = choice ? TRISPAWN_BACKGROUND_CLASSIC : TRISPAWN_BACKGROUND_TRANSPARENT;
        ts_put_choice(&parser->canonical, NAMED, choice);
        return true;
    }
    if (is_one_color(parser->at, value->stops)) {
        ts_put_color(&parser->canonical, value->stops[0]);
        return true;
    }
    if (ts_scan_word(&parser->at, "palette:"))
        return parse_scene_colors(parser, TRISPAWN_COLORING_PALETTE);
    if (ts_scan_word(&parser->at, "ramp:"))
        return parse_scene_colors(parser, TRISPAWN_COLORING_RAMP);
    if (ts_scan_word(&parser->at, "crop:")) {
        value->kind = TRISPAWN_BACKGROUND_CROP;
        ts_put(&parser->canonical, "crop:");
        return ts_take_path(parser);
    }
    /* A bare word is a mistyped colour far more often than a file. */
    if (!ts_scan_word(&parser->at, "image:") && !strpbrk(parser->at, "./"))
        return ts_complain(parser, "must be #rrggbb, transparent, classic or a picture file; or "
                                   "palette:, ramp:, crop:FILE or crop:DIR");
    value->kind = TRISPAWN_BACKGROUND_PICTURE;
    ts_put(&parser->canonical, "image:");
    return ts_take_path(parser);
}

bool ts_parse_outline(ts_parser *parser) {
    ts_value *value = parser->value;
    if (ts_take_word(parser, "none"))
        return true;
    if (!is_one_color(parser->at, value->stops))
        return ts_complain(parser, "must be #rrggbb or none");
    ts_put_color(&parser->canonical, value->stops[0]);
    return true;
}
