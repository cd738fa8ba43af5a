/* The printers of tables, which call them tens of millions of times. */

#include "core/c_locale.h"
#include "core/text.h"
#include <math.h>
#include <stdio.h>

/* Writes digits / 10^decimals, without zeros at its end. */
static char *put_fixed(char *to, uint64_t digits, int decimals) {
    char reversed[TS_NUMBER_BYTES];
    int count = 0;
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    for (; digits || count <= decimals; digits /= 10)
        reversed[count++] = (char)('0' + digits % 10);
    while (count-- > 0) {
        *to++ = reversed[count];
        if (count == decimals && decimals > 0)
            *to++ = '.';
    }
    *to = '\0';
    return to;
}

char *ts_format_integer(char *text, uint64_t value) {
    return put_fixed(text, value, 0);
}

/* A float times 10^12 or less is an exact double, and so are the ends of the interval that reads
 * back as it, so every comparison here is exact. */
static char *put_ordinary(char *to, float size) {
    static const double POWERS[] = {1e0, 1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                    1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    double lo = ((double)size + nextafterf(size, 0)) / 2,
           hi = ((double)size + nextafterf(size, INFINITY)) / 2;
    int decimals = 0;
    while (size * POWERS[decimals] < 1e5)
        decimals++;
    for (;; decimals++) { /* nine digits always do */
        double power = POWERS[decimals], digits = floor(size * power + 0.5);
        if (digits > lo * power && digits < hi * power)
            return put_fixed(to, (uint64_t)(int64_t)digits, decimals);
    }
}

char *ts_format_float(char *text, float value) {
    float size = fabsf(value);
    if (size == 0 || (size >= 1e-4 && size < 1e9)) {
        *text = '-';
        text += signbit(value) != 0;
        return size == 0 ? put_fixed(text, 0, 0) : put_ordinary(text, size);
    }
    locale_t previous = ts_enter_c_locale();
    int length = snprintf(text, TS_NUMBER_BYTES, "%.9g", (double)value);
    ts_leave_c_locale(previous);
    return text + length;
}
