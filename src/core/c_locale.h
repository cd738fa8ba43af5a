/* The C library's conversions, free of the program's locale. */
#ifndef TS_CORE_C_LOCALE_H
#define TS_CORE_C_LOCALE_H

#include <locale.h>

/* The "C" locale is a constant of the C library, so asking for it cannot fail. */
static inline locale_t ts_enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void ts_leave_c_locale(locale_t previous) {
    freelocale(uselocale(previous));
}

#endif
