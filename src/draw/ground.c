#include "draw/ground.h"

static void lay_row(void *user, size_t task, uint32_t worker) {
    (void)worker;
    const ts_grounds grounds = *(const ts_grounds *)user;
    uint32_t picture = (uint32_t)(task / grounds.frame.height),
             y = (uint32_t)(task % grounds.frame.height);
    const unsigned *row = ts_ground_row(&grounds, picture, y);
    for (uint32_t x = 0; x < grounds.frame.width; x++)
        ts_lay_pixel(&grounds, row, picture, x, y);
}

trispawn_status ts_cpu_lay_grounds(trispawn_context *context, const ts_grounds *grounds) {
    ts_parallel_for(context, (size_t)grounds->frame.count * grounds->frame.height, lay_row,
                    (void *)grounds);
    return TRISPAWN_OK;
}
