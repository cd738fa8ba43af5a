/* A decimal of at most 15 digits over a power of ten up to 10^22 is one correctly rounded division
 * of exact doubles (Clinger, "How to read floating point numbers accurately", 1990). That serves
 * nearly every number here, several times faster than strtof, which takes the rest. */
#include "cli/tables/decimal.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 15 };
static const double POWERS[MAX_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                              1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

/* False if the double falls halfway between two floats, where rounding twice could go wrong. */
static bool divide(uint64_t digits, int decimals, float *value) {
    double quotient = (double)(int64_t)digits / POWERS[decimals];
    uint64_t bits;
    memcpy(&bits, &quotient, sizeof bits);
    *value = (float)quotient;
    return (bits & 0x1FFFFFFF) != 0x10000000;
}

bool cli_read_float(const char *text, float *value) {
    const char *at = text + (*text == '-'), *point = NULL;
    uint64_t digits = 0;
    int count = 0;
    for (; count <= MAX_DIGITS; at++) {
        if (*at >= '0' && *at <= '9') {
            digits = digits * 10 + (uint64_t)(*at - '0');
            count++;
        } else if (*at == '.' && !point) {
            point = at;
        } else {
            break;
        }
    }
    if (!*at && count > 0 && count <= MAX_DIGITS &&
        divide(digits, point ? (int)(at - point - 1) : 0, value)) {
        *value = *text == '-' ? -*value : *value;
        return true;
    }
    char *end;
    *value = strtof(text, &end);
    return end > text && strspn(text, "0123456789+-.eE") == (size_t)(end - text) && !*end &&
           isfinite(*value);
}
