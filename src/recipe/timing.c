/* The grammar of the options of time and motion. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recipe/decimal.h"
#include "recipe/value.h"

enum { LONGEST_LOOP = 1 << 24 };

/* The fraction is read on its own, so that it is the same however large the whole part is. */
static void split_time(ts_value *value, bool has_exponent) {
    const char *point = has_exponent ? NULL : strchr(value->digits, '.');
    char whole[sizeof value->digits] = "";
    memcpy(whole, value->digits, point ? (size_t)(point - value->digits) : strlen(value->digits));
    locale_t previous = ts_enter_c_locale();
    double number = strtod(whole, NULL), fraction = point ? strtod(point, NULL) : 0;
    ts_leave_c_locale(previous);
    fraction = (*whole == '-' ? -fraction : fraction) + (number - trunc(number));
    value->whole = trunc(number) + floor(fraction);
    value->fraction = fraction - floor(fraction);
}

/* Where a float would take one whole frame for another, the digits stay. */
bool ts_parse_time(ts_parser *parser) {
    ts_value *value = parser->value;
    const char *start = parser->at + strspn(parser->at, " \t");
    if (!ts_parse_number(parser))
        return false;
    memcpy(value->digits, start, (size_t)(parser->at - start));
    bool has_exponent = strpbrk(value->digits, "eE");
    split_time(value, has_exponent);
    value->later = !has_exponent && fabs(value->whole) >= 0x1p24 &&
                   fabs(value->whole) <= TRISPAWN_MAX_TIME &&
                   value->whole + value->fraction != value->args[0].value;
    if (value->later) {
        parser->canonical.length = 0;
        ts_put(&parser->canonical, value->digits);
    }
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
