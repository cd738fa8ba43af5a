#include "sorted_peer.h"

#include "sorted_tiles.cuh"

namespace {

constexpr int FRACTION = 16, THREADS = TILE_PIXELS, BATCH = 64;

struct alignas(16) Snapped {
    int2 corners[3];
    unsigned color, alpha; // alpha is 0..256
};

__global__ void snap(trispawn_particles p, Snapped *triangles, SortedTiles::Boxes boxes) {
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
    int4 box = {INT_MAX, INT_MIN, INT_MAX, INT_MIN};
    for (int2 corner : made.corners) {
        int x = corner.x >> 4, y = corner.y >> 4;
        box = {min(box.x, x), max(box.y, x), min(box.z, y), max(box.w, y)};
    }
    boxes.set(i, box);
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
    int count = (int)on_device.particles.count, width = on_device.frame.width,
        height = on_device.frame.height;
    DeviceArray<Snapped> triangles(count);
    DeviceArray<uchar4> image((size_t)width * height);
    SortedTiles tiles(count, width, height);
    double ms = gpu_ms([&] {
        snap<<<count / THREADS + 1, THREADS>>>(on_device.particles, triangles.data, tiles.boxes());
        tiles.sort();
        shade<<<tiles.grid, THREADS>>>(triangles.data, tiles.indices.data, tiles.starts.data,
                                       image.data, width, height);
    });
    std::vector<uint8_t> rgbx((size_t)width * height * 4);
    check(cudaMemcpy(rgbx.data(), image.data, rgbx.size(), cudaMemcpyDeviceToHost));
    pixels.resize(rgbx.size() / 4 * 3);
    for (size_t i = 0; i < pixels.size(); i++)
        pixels[i] = rgbx[i / 3 * 4 + i % 3];
    return ms;
}
