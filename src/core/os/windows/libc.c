#include "core/os/windows/libc.h"

#include <locale.h>
#include <math.h>
#include <trispawn/math/exact.h>

#include "core/os/windows/system.h"

char *stpcpy(char *to, const char *from) {
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *strchrnul(const char *text, int wanted) {
    return (char *)text + strcspn(text, (char[]){(char)wanted, '\0'});
}

char *strcasestr(const char *text, const char *wanted) {
    for (size_t length = strlen(wanted); _strnicmp(text, wanted, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *strsep(char **rest, const char *delimiters) {
    char *first = *rest, *end = first ? strpbrk(first, delimiters) : NULL;
    *rest = end ? end + 1 : NULL;
    if (end)
        *end = '\0';
    return first;
}

void *memmem(const void *data, size_t bytes, const void *wanted, size_t wanted_bytes) {
    const char *at = data, *end = at + bytes;
    if (wanted_bytes == 0)
        return (void *)data;
    for (; (at = memchr(at, *(const char *)wanted, (size_t)(end - at))) &&
           (size_t)(end - at) >= wanted_bytes;
         at++)
        if (memcmp(at, wanted, wanted_bytes) == 0)
            return (void *)at;
    return NULL;
}

void *reallocarray(void *data, size_t count, size_t each) {
    size_t bytes;
    return __builtin_mul_overflow(count, each, &bytes) ? NULL : realloc(data, bytes);
}

int timespec_get(struct timespec *now, int base) {
    return clock_gettime(CLOCK_REALTIME, now) == 0 ? base : 0;
}

#undef strerror
const char *ts_describe_error(int error) {
    switch (error) {
    case TS_ERROR_BAD_NAME:
        return "Windows allows no such name, and none with < > : \" | ? or *";
    case TS_ERROR_NOT_UTF8:
        return "the name is not UTF-8";
    case TS_ERROR_IN_USE:
        return "another program has it open";
    default:
        return strerror(error);
    }
}

/* MinGW links its own printf and strtod into us, and the linker sends them here for the locale. */
struct lconv *__wrap_localeconv(void) {
    static struct lconv plain = {.decimal_point = ".", .thousands_sep = "", .grouping = ""};
    return &plain;
}

/* MinGW's own is inexact. */
float fmaf(float a, float b, float c) {
    return trispawn_fma(a, b, c);
}
