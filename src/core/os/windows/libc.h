/* What the source uses of glibc, and MinGW lacks. The build includes this before every file. */
#ifndef TS_CORE_OS_WINDOWS_LIBC_H
#define TS_CORE_OS_WINDOWS_LIBC_H

#include <stdlib.h>
#include <string.h>
#include <time.h>

char *stpcpy(char *to, const char *from);
char *strchrnul(const char *text, int wanted);
char *strcasestr(const char *text, const char *wanted);
char *strndup(const char *text, size_t most);
char *strsep(char **rest, const char *delimiters);
void *memmem(const void *data, size_t bytes, const void *wanted, size_t wanted_bytes);
void *reallocarray(void *data, size_t count, size_t each);

#define TIME_UTC 1
int timespec_get(struct timespec *now, int base);

const char *ts_describe_error(int error);
#define strerror ts_describe_error

/* There is no locale to change: libc.c keeps our conversions from seeing the program's. */
typedef int locale_t;
#define newlocale(categories, name, base) 0
#define uselocale(locale) (locale)
#define freelocale(locale) (void)(locale)

#endif
