/* The grammar of the options of time and motion. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/c_locale.h"
#include "recipe/value.h"

enum { LONGEST_LOOP = 1 << 24 };

static double read_double(const char *text) {
    locale_t previous = ts_enter_c_locale();
    double number = strtod(text, NULL);
    ts_leave_c_locale(previous);
    return number;
}

/* The fraction is read on its own, so that it is the same however large the whole part is. */
bool ts_parse_time(ts_parser *parser) {
    ts_value *value = parser->value;
    if (ts_take_word(parser, "none")) {
        value->kind = TS_NO_TIME;
        return true;
    }
    value->kind = ts_scan_word(&parser->at, TS_SPIN_TIME) ? TS_NO_TIME : 0;
    const char *start = parser->at;
    if (!ts_parse_number(parser))
        return false;
    char digits[TS_NUMBER_BYTES];
    value->time = read_double(start) + 0.0;
    ts_put_double(&(ts_text){digits, sizeof digits, 0}, value->time);
    parser->canonical.length = 0;
    ts_put(&parser->canonical, value->kind == TS_NO_TIME ? TS_SPIN_TIME : "");
    ts_put(&parser->canonical, digits);
    const char *point = strchr(digits, 'e') ? NULL : strchr(digits, '.');
    double fraction = point ? read_double(point) : 0;
    value->whole = floor(value->time);
    value->fraction = !point            ? value->time - value->whole
                      : value->time < 0 ? 1 - fraction
                                        : fraction;
    return true;
}

static bool parse_from_1(ts_parser *parser, uint64_t most, const char *others) {
    uint64_t *number = parser->value->integers;
    if (ts_scan_integer(&parser->at, true, number) && ts_scan_end(&parser->at) &&
        *number - 1 < most) {
        ts_put_integer(&parser->canonical, *number);
        return true;
    }
    ts_put(&parser->complaint, "must be a whole number from 1 to ");
    ts_put_integer(&parser->complaint, most);
    return ts_complain(parser, others);
}

bool ts_parse_loop(ts_parser *parser) {
    return ts_take_word(parser, "none") || parse_from_1(parser, LONGEST_LOOP, ", or none");
}

bool ts_parse_positive(ts_parser *parser) {
    return parse_from_1(parser, UINT32_MAX, "");
}

/* integers[0] says whether it is outward. */
bool ts_parse_direction(ts_parser *parser) {
    parser->value->integers[0] = 1;
    if (ts_take_word(parser, "outward"))
        return true;
    parser->value->integers[0] = ts_scan_word(&parser->at, "outward:");
    ts_put(&parser->canonical, parser->value->integers[0] ? "outward:" : "");
    return ts_parse_distribution(parser) || ts_complain(parser, "; or outward, or outward:DIST");
}

bool ts_parse_frames(ts_parser *parser) {
    return ts_take_word(parser, "none|forever") || ts_parse_distribution(parser);
}

bool ts_parse_gravity(ts_parser *parser) {
    return ts_scan_args(parser, "uu") || ts_complain(parser, "must be GX,GY: 0,0.2 pulls down");
}

bool ts_parse_sway(ts_parser *parser) {
    return ts_take_word(parser, "none") ||
           (ts_scan_args(parser, "u-") && parser->value->args[1].value > 0) ||
           ts_complain(parser, "must be A,P: a width in pixels, and a period in frames above 0");
}

/* The last of `units` may be left out, and else must be above 0. */
static bool scan_with_optional(ts_parser *parser, const char *units) {
    size_t most = strlen(units), given = 1;
    for (const char *at = parser->at; *at; at++)
        given += *at == ',';
    char taken[TS_MAX_ARGS + 1] = {0};
    memcpy(taken, units, given < most ? most - 1 : most);
    return ts_scan_args(parser, taken) && (given < most || parser->value->args[most - 1].value > 0);
}

bool ts_parse_turbulence(ts_parser *parser) {
    const ts_number *args = parser->value->args;
    return ts_take_word(parser, "none|0") ||
           (scan_with_optional(parser, "uu-") && args[0].value >= 0 && args[1].value > 0) ||
           ts_complain(parser,
                       "must be SPEED,SIZE or SPEED,SIZE,PERIOD, each above 0, such as 1,80,120");
}

bool ts_parse_orbit(ts_parser *parser) {
    return ts_take_word(parser, "none") || scan_with_optional(parser, "-u") ||
           ts_complain(parser, "must be DEG or DEG,FALLOFF: degrees a frame, and a radius above 0");
}

bool ts_parse_curve(ts_parser *parser) {
    trispawn_curve *curve = &parser->value->curve;
    bool good;
    do {
        if (curve->count == TRISPAWN_MAX_CURVE_POINTS) {
            ts_put(&parser->complaint, "has more points than the limit of ");
            ts_put_integer(&parser->complaint, TRISPAWN_MAX_CURVE_POINTS);
            return false;
        }
        float *point = &curve->points[curve->count];
        good = ts_scan_float(&parser->at, point) && *point >= 0;
        *point /= ts_scan_word(&parser->at, "%") ? 100 : 1;
        ts_put(&parser->canonical, curve->count++ ? "," : "");
        ts_put_float(&parser->canonical, *point);
    } while (good && ts_scan_word(&parser->at, ","));
    return (good && ts_scan_end(&parser->at)) ||
           ts_complain(parser, "must be factors of 0 or more with commas between, such as 0,1,0");
}
