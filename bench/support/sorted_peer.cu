#include "sorted_peer.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

namespace {

constexpr int TILE = 16, FRACTION = 16, THREADS = TILE * TILE, BATCH = 64;

struct alignas(16) Snapped {
    int2 corners[3];
    unsigned color, alpha; // alpha is 0..256
};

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

// The tiles of its box: first and last across, then down.
__device__ int4 tiles_of(const Snapped &triangle, dim3 grid) {
    int4 box = {INT_MAX, -1, INT_MAX, -1};
    for (int2 corner : triangle.corners) {
        int x = corner.x >> 8, y = corner.y >> 8;
        box = {min(box.x, x), max(box.y, x), min(box.z, y), max(box.w, y)};
    }
    return {max(box.x, 0), min(box.y, (int)grid.x - 1), max(box.z, 0), min(box.w, (int)grid.y - 1)};
}

__global__ void snap(trispawn_particles p, dim3 grid, Snapped *triangles, int *pair_counts) {
    size_t i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= p.count)
        return;
    Snapped made;
    for (int k = 0; k < 3; k++) {
        float2 turn;
        sincospif(p.angle[i] / 180 + k * (2.0f / 3), &turn.y, &turn.x);
        made.corners[k] = {__float2int_rn(FRACTION * fmaf(p.radius[i], turn.x, p.x[i])),
                           __float2int_rn(FRACTION * fmaf(p.radius[i], turn.y, p.y[i]))};
    }
    made.color = p.color[3 * i] | p.color[3 * i + 1] << 8 | p.color[3 * i + 2] << 16;
    made.alpha = __float2int_rn(256 * __saturatef(p.opacity[i]));
    triangles[i] = made;
    int4 box = tiles_of(made, grid);
    pair_counts[i] = max(box.y + 1 - box.x, 0) * max(box.w + 1 - box.z, 0);
}

__global__ void make_pairs(const Snapped *triangles, int count, dim3 grid, const int *starts,
                           uint16_t *tiles, int *indices) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= count)
        return;
    int4 box = tiles_of(triangles[i], grid);
    for (int pair = starts[i], row = box.z; row <= box.w; row++)
        for (int column = box.x; column <= box.y; column++, pair++) {
            tiles[pair] = row * grid.x + column;
            indices[pair] = i;
        }
}

// Each pair writes the start of its own tile, and of the empty ones just before it.
__global__ void find_starts(const uint16_t *tiles, int pairs, int tile_count,
                            int *starts /* [tile_count + 1] */) {
    int pair = blockIdx.x * THREADS + threadIdx.x;
    if (pair <= pairs)
        for (int tile = pair ? tiles[pair - 1] + 1 : 0;
             tile <= (pair < pairs ? tiles[pair] : tile_count); tile++)
            starts[tile] = pair;
}

__global__ void shade(const Snapped *triangles, const int *indices, const int *starts,
                      uchar4 *image, int width, int height) {
    __shared__ int4 edges[BATCH][3]; // across, down, value, and in w the colour or the alpha
    int tile = blockIdx.y * gridDim.x + blockIdx.x, column = threadIdx.x % TILE,
        row = threadIdx.x / TILE;
    unsigned through = 1 << 16, sums[3] = {};
    for (int first = starts[tile], end = starts[tile + 1]; end > first && __syncthreads_or(through);
         end -= BATCH) {
        int batch = min(BATCH, end - first);
        if ((int)threadIdx.x < batch) {
            Snapped triangle = triangles[indices[end - 1 - threadIdx.x]];
            int2 centre = {(int)(blockIdx.x * TILE * FRACTION + FRACTION / 2),
                           (int)(blockIdx.y * TILE * FRACTION + FRACTION / 2)};
            for (int k = 0; k < 3; k++) {
                int2 from = triangle.corners[k], to = triangle.corners[(k + 1) % 3];
                int dx = to.x - from.x, dy = to.y - from.y, bias = dy > 0 || (dy == 0 && dx < 0);
                edges[threadIdx.x][k] = {-dy * FRACTION, dx * FRACTION,
                                         dx * (centre.y - from.y) - dy * (centre.x - from.x) - bias,
                                         (int)(k == 0 ? triangle.color : triangle.alpha)};
            }
        }
        __syncthreads();
        for (int i = 0; i < batch && through; i++) {
            int signs = 0;
            for (int4 edge : edges[i])
                signs |= edge.x * column + edge.y * row + edge.z;
            if (signs < 0)
                continue;
            unsigned weight = (through * edges[i][1].w + 255) >> 8;
            through -= weight;
            for (int c = 0; c < 3; c++)
                sums[c] += weight * (edges[i][0].w >> 8 * c & 255);
        }
    }
    int x = blockIdx.x * TILE + column, y = blockIdx.y * TILE + row;
    if (x < width && y < height)
        image[y * width + x] = make_uchar4(sums[0] >> 16, sums[1] >> 16, sums[2] >> 16, 0);
}

} // namespace

double sorted_ms(const Drawing &on_device, std::vector<uint8_t> &pixels) {
    constexpr size_t MOST_PAIRS = 1 << 26, WORKSPACE = 1 << 30;
    int count = (int)on_device.particles.count, width = on_device.frame.width,
        height = on_device.frame.height;
    dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    DeviceArray<Snapped> triangles(count);
    DeviceArray<int> pair_counts(count + 1), pair_starts(count + 1),
        tile_starts(grid.x * grid.y + 1);
    DeviceArray<int> indices(MOST_PAIRS), sorted_indices(MOST_PAIRS);
    DeviceArray<uint16_t> tiles(MOST_PAIRS), sorted_tiles(MOST_PAIRS);
    DeviceArray<uchar4> image((size_t)width * height);
    DeviceArray<char> workspace(WORKSPACE);
    check(cudaMemset(pair_counts.data, 0, (count + 1) * sizeof(int)));
    double ms = gpu_ms([&] {
        int pairs;
        size_t bytes = WORKSPACE;
        snap<<<count / THREADS + 1, THREADS>>>(on_device.particles, grid, triangles.data,
                                               pair_counts.data);
        check(cub::DeviceScan::ExclusiveSum(workspace.data, bytes, pair_counts.data,
                                            pair_starts.data, count + 1));
        check(cudaMemcpy(&pairs, pair_starts.data + count, sizeof pairs, cudaMemcpyDeviceToHost));
        require((size_t)pairs <= MOST_PAIRS, "too many pairs for the sort-based peer");
        make_pairs<<<count / THREADS + 1, THREADS>>>(triangles.data, count, grid, pair_starts.data,
                                                     tiles.data, indices.data);
        check(cub::DeviceRadixSort::SortPairs(workspace.data, bytes, tiles.data, sorted_tiles.data,
                                              indices.data, sorted_indices.data, pairs));
        find_starts<<<pairs / THREADS + 1, THREADS>>>(sorted_tiles.data, pairs, grid.x * grid.y,
                                                      tile_starts.data);
        shade<<<grid, THREADS>>>(triangles.data, sorted_indices.data, tile_starts.data, image.data,
                                 width, height);
    });
    std::vector<uint8_t> rgbx((size_t)width * height * 4);
    check(cudaMemcpy(rgbx.data(), image.data, rgbx.size(), cudaMemcpyDeviceToHost));
    pixels.resize(rgbx.size() / 4 * 3);
    for (size_t i = 0; i < pixels.size(); i++)
        pixels[i] = rgbx[i / 3 * 4 + i % 3];
    return ms;
}
