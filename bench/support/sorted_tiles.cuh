/* The binning of the usual GPU tile rasteriser, for the peers: one (tile, shape) pair for each 16
 * px tile of each box, and CUB's radix sort. */
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "bench.h"

constexpr int TILE = 16, TILE_PIXELS = TILE * TILE;

template <class T> class DeviceArray {
  public:
    explicit DeviceArray(size_t count) {
        check(cudaMalloc(&data, count * sizeof(T)));
    }
    DeviceArray(const DeviceArray &) = delete;
    DeviceArray &operator=(const DeviceArray &) = delete;
    ~DeviceArray() {
        cudaFree(data);
    }
    T *data = nullptr;
};

static __global__ void make_pairs(const short4 *boxes, int count, int columns, const int *starts,
                                  uint16_t *tiles, int *indices) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    short4 box = boxes[i];
    for (int pair = starts[i], row = box.z; row <= box.w; row++)
        for (int column = box.x; column <= box.y; column++, pair++) {
            tiles[pair] = row * columns + column;
            indices[pair] = i;
        }
}

// Each pair writes the start of its own tile, and of the empty ones just before it.
static __global__ void find_starts(const uint16_t *tiles, int pairs, int tile_count,
                                   int *starts /* [tile_count + 1] */) {
    int pair = blockIdx.x * blockDim.x + threadIdx.x;
    if (pair <= pairs)
        for (int tile = pair ? tiles[pair - 1] + 1 : 0;
             tile <= (pair < pairs ? tiles[pair] : tile_count); tile++)
            starts[tile] = pair;
}

class SortedTiles {
  public:
    static constexpr size_t MOST_PAIRS = 1 << 26, WORKSPACE = 1 << 30;

    struct Boxes {
        short4 *tiles;
        int *sizes;
        dim3 grid;

        // The first and last pixel across, then down.
        __device__ void set(size_t i, int4 pixels) const {
            short4 box = make_short4(max(pixels.x >> 4, 0), min(pixels.y >> 4, int(grid.x) - 1),
                                     max(pixels.z >> 4, 0), min(pixels.w >> 4, int(grid.y) - 1));
            tiles[i] = box;
            sizes[i] = max(box.y + 1 - box.x, 0) * max(box.w + 1 - box.z, 0);
        }
    };

    const dim3 grid;
    DeviceArray<int> indices{MOST_PAIRS},
        starts; // of the shapes by tile, and of each tile's among them

    SortedTiles(int shapes, int width, int height)
        : grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE), starts(grid.x * grid.y + 1),
          count(shapes), tile_boxes(shapes), sizes(shapes + 1), pair_starts(shapes + 1) {
        check(cudaMemset(sizes.data, 0, (count + 1) * sizeof(int)));
    }

    Boxes boxes() const {
        return {tile_boxes.data, sizes.data, grid};
    }

    void sort() const {
        int pairs;
        size_t bytes = WORKSPACE;
        check(cub::DeviceScan::ExclusiveSum(workspace.data, bytes, sizes.data, pair_starts.data,
                                            count + 1));
        check(cudaMemcpy(&pairs, pair_starts.data + count, sizeof pairs, cudaMemcpyDeviceToHost));
        require((size_t)pairs <= MOST_PAIRS, "too many pairs for the sort-based peer");
        make_pairs<<<count / 256 + 1, 256>>>(tile_boxes.data, count, grid.x, pair_starts.data,
                                             tiles.data, unsorted.data);
        check(cub::DeviceRadixSort::SortPairs(workspace.data, bytes, tiles.data, sorted_tiles.data,
                                              unsorted.data, indices.data, pairs));
        find_starts<<<pairs / 256 + 1, 256>>>(sorted_tiles.data, pairs, grid.x * grid.y,
                                              starts.data);
    }

  private:
    int count;
    DeviceArray<short4> tile_boxes;
    DeviceArray<int> sizes, pair_starts, unsorted{MOST_PAIRS};
    DeviceArray<uint16_t> tiles{MOST_PAIRS}, sorted_tiles{MOST_PAIRS};
    DeviceArray<char> workspace{WORKSPACE};
};
