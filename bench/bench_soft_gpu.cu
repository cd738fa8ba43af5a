/* Soft discs on the GPU. Added light is timed beside integer atomics, a warp to a disc, and `over`
 * beside sorted tiles, as Gaussian splatting has them. */
#include "support/soft.h"
#include "support/sorted_tiles.cuh"

constexpr int WIDTH = SoftDrawing::WIDTH, HEIGHT = SoftDrawing::HEIGHT, PIXELS = WIDTH * HEIGHT;
constexpr int CHANNEL_BITS = 21, STEPS = 32; /* of a level; a sum wraps at 257 times white */

static __global__ void add_by_atomics(trispawn_particles p, unsigned long long *sums) {
    size_t i = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) / 32;
    if (i >= p.count)
        return;
    const Conic disc = Conic::of(p, i);
    const float slant = disc.xy / disc.xx, half = rsqrtf(disc.xx),
                narrowing = 1 / (disc.down * disc.down);
    const int top = max(pixel_after(disc.y - disc.down), 0), width = int(2 * half) + 1;
    const int samples = (min(pixel_after(disc.y + disc.down), HEIGHT) - top) * width;
    const float per_width = 1.0f / width, gain = STEPS * disc.opacity;
    const float ink[] = {p.color[3 * i] * gain, p.color[3 * i + 1] * gain,
                         p.color[3 * i + 2] * gain};
    for (int sample = threadIdx.x % 32; sample < samples; sample += 32) {
        int row = int((sample + 0.5f) * per_width), y = top + row;
        float dy = y + 0.5f - disc.y, centre = fmaf(-slant, dy, disc.x);
        int x = __float2int_rd(centre - half + 0.5f) + sample - row * width;
        float dx = x + 0.5f - centre, root = fmaf(-disc.xx * dx, dx, fmaf(-narrowing * dy, dy, 1));
        unsigned long long packed = 0;
        for (int c = 0; c < 3; c++)
            packed |= static_cast<unsigned long long>(__float2uint_rn(root * root * ink[c]))
                      << CHANNEL_BITS * c;
        if (root > 0 && x >= 0 && x < WIDTH)
            atomicAdd(sums + y * WIDTH + x, packed);
    }
}

static __global__ void take_sums(unsigned long long *sums, uint8_t *pixels) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long sum = sums[i];
    sums[i] = 0;
    for (size_t c = 0; c < 3; c++, sum >>= CHANNEL_BITS)
        pixels[3 * i + c] = min((unsigned(sum % (1 << CHANNEL_BITS)) + STEPS / 2) / STEPS, 255u);
}

struct Splat {
    Conic disc;
    uchar4 color;
};

static __global__ void make_splats(trispawn_particles p, Splat *splats, SortedTiles::Boxes boxes) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= p.count)
        return;
    const Conic disc = Conic::of(p, i);
    splats[i] = {disc, {p.color[3 * i], p.color[3 * i + 1], p.color[3 * i + 2], 0}};
    boxes.set(i, {__float2int_rd(disc.x - disc.across), __float2int_rd(disc.x + disc.across),
                  __float2int_rd(disc.y - disc.down), __float2int_rd(disc.y + disc.down)});
}

static __global__ void shade(const Splat *splats, const int *indices, const int *starts,
                             uint8_t *pixels) {
    __shared__ Splat batch[TILE_PIXELS];
    int tile = blockIdx.y * gridDim.x + blockIdx.x;
    int x = blockIdx.x * TILE + threadIdx.x % TILE, y = blockIdx.y * TILE + threadIdx.x / TILE;
    float through = 1, sums[3] = {0.5f, 0.5f, 0.5f};
    for (int first = starts[tile], end = starts[tile + 1];
         end > first && __syncthreads_or(through > 1e-3f); end -= TILE_PIXELS) {
        int count = min(TILE_PIXELS, end - first);
        if (int(threadIdx.x) < count)
            batch[threadIdx.x] = splats[indices[end - 1 - threadIdx.x]];
        __syncthreads();
        for (const Splat *one = batch; one < batch + count; one++) {
            float dx = x + 0.5f - one->disc.x, dy = y + 0.5f - one->disc.y;
            float root = fmaf(-dx, fmaf(one->disc.xx, dx, 2 * one->disc.xy * dy),
                              fmaf(-one->disc.yy * dy, dy, 1));
            if (root <= 0)
                continue;
            float weight = root * root * one->disc.opacity * through;
            through -= weight;
            sums[0] = fmaf(weight, one->color.x, sums[0]);
            sums[1] = fmaf(weight, one->color.y, sums[1]);
            sums[2] = fmaf(weight, one->color.z, sums[2]);
        }
    }
    for (int c = 0; c < 3 && x < WIDTH && y < HEIGHT; c++)
        pixels[(y * WIDTH + x) * 3 + c] = uint8_t(sums[c]);
}

/* These two draw into the frame. */
static double atomics_ms(const SoftDrawing &drawing) {
    DeviceArray<unsigned long long> sums(PIXELS);
    check(cudaMemset(sums.data, 0, PIXELS * sizeof *sums.data));
    return gpu_ms([&] {
        add_by_atomics<<<drawing.particles.count / 8 + 1, 256>>>(drawing.particles, sums.data);
        take_sums<<<PIXELS / 256, 256>>>(sums.data, drawing.frame.pixels);
    });
}

static double sorted_ms(const SoftDrawing &drawing) {
    int count = int(drawing.particles.count);
    DeviceArray<Splat> splats(count);
    SortedTiles tiles(count, WIDTH, HEIGHT);
    return gpu_ms([&] {
        make_splats<<<count / 256 + 1, 256>>>(drawing.particles, splats.data, tiles.boxes());
        tiles.sort();
        shade<<<tiles.grid, TILE_PIXELS>>>(splats.data, tiles.indices.data, tiles.starts.data,
                                           drawing.frame.pixels);
    });
}

int main(int argc, char **argv) {
    trispawn_context *gpu = open_context(TRISPAWN_DEVICE_CUDA);
    if (!gpu)
        return 0;
    trispawn_context *cpu = open_context(TRISPAWN_DEVICE_CPU);
    for (bool adds : {true, false})
        for (const SoftScene &scene : SOFT_SCENES) {
            const std::string name = std::string(adds ? "GPU: add, " : "GPU: over, ") + scene.name;
            if (!chosen(argc, argv, name))
                continue;
            trispawn_blend blend = adds ? TRISPAWN_BLEND_ADD : TRISPAWN_BLEND_OVER;
            SoftDrawing drawing(gpu, scene, blend, TRISPAWN_MEMORY_DEVICE),
                twin(cpu, scene, blend, TRISPAWN_MEMORY_HOST);
            twin.draw(cpu);
            double ours = gpu_ms([&] { drawing.draw(gpu); }, 31);
            require(drawing.bytes(gpu) == twin.bytes(cpu),
                    "the GPU's pixels differ from the CPU's");
            double peer = adds ? atomics_ms(drawing) : sorted_ms(drawing);
            require_alike(twin.bytes(cpu), drawing.bytes(gpu));
            report(name.c_str(), ours, adds ? "atomics" : "sorted tiles", peer, adds ? 0.8 : 1.5);
        }
    trispawn_context_destroy(gpu);
    trispawn_context_destroy(cpu);
}
