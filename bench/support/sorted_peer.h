/* The usual GPU tile rasteriser, as a peer: one (tile, triangle) pair for each 16 px tile of each
 * box, CUB's radix sort, then a thread a pixel, front to back, with an early stop. It has 1/16 px
 * corners and 8-bit opacity, and checks nothing. */
#ifndef BENCH_SORTED_PEER_H
#define BENCH_SORTED_PEER_H

#include "drawing.h"

/* Times it on a scene in device memory, and gives its pixels as RGB. */
double sorted_ms(const Drawing &on_device, std::vector<uint8_t> &pixels);

#endif
