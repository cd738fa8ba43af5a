/* Counts the library's allocations, and fails them to order. mk/robustness.mk links a test with a
 * copy of the library whose calls of NAME go to watched_NAME instead. */
#ifndef TESTS_WATCH_H
#define TESTS_WATCH_H

#include <stdbool.h>
#include <stddef.h>

/* Starts counting anew. Allocation `nth`, from 1, will fail, and with `and_later` so will all that
 * follow. 0 fails none. */
void watch_fail(size_t nth, bool and_later);

/* The allocations asked for since watch_fail. */
size_t watch_attempts(void);

/* The blocks and handles that the library holds now. */
size_t watch_held(void);

#endif
