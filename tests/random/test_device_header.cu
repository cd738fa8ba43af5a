// <trispawn/device.h> in a user's kernel. This file is compiled with --fmad=true, unlike the
// library.
#include <nvrtc.h>
#include <string>
#include <trispawn/device.h>

#include "support/spawning.h"

constexpr unsigned COUNT = 4096;

static __global__ void particles_at(trispawn_spawner spawner, uint64_t first,
                                    trispawn_particle *out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = trispawn_particle_at(&spawner, first + i);
}

static __global__ void values_at(uint64_t seed, uint64_t offset, float *uniform, float *normal) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    uniform[i] = trispawn_uniform_at(seed, offset + i, -3.3f, 7.1f);
    normal[i] = trispawn_normal_at(seed, offset + i, 3, 1.7f);
}

// Runs `kernel`, which takes what particles_at does, or without one, the header on the host.
static void check_particles(Rig &rig, const void *kernel) {
    for (unsigned number = 0; number < 12; number++) {
        trispawn_spawn_desc desc = varied_scene(rig, number, COUNT);
        trispawn_spawner spawner;
        assert_ok(rig.context, trispawn_prepare_spawner(rig.context, &desc, rig.memory, &spawner,
                                                        sizeof spawner, rig.owner()));
        rig.spawn(varied_scene(rig, (number + 1) % 12, 1)); // the spawner's tables are its own
        trispawn_particle *out = rig.upload(std::vector<trispawn_particle>(COUNT));
        void *arguments[] = {&spawner, &desc.first, &out};
        if (kernel)
            assert_int_equal(cudaLaunchKernel(kernel, COUNT / 64, 64, arguments), cudaSuccess);
        for (unsigned i = 0; !kernel && i < COUNT; i++)
            out[i] = trispawn_particle_at(&spawner, desc.first + i);
        std::vector<trispawn_particle> made = rig.download<trispawn_particle>(out, COUNT);
        Swarm expected = rig.spawn(desc);
        for (size_t i = 0; i < COUNT; i++) {
            const trispawn_particle &p = made[i];
            const float values[] = {p.x, p.y, p.radius, p.angle, p.velocity, p.opacity};
            for (int a = 0; a < ATTRIBUTES; a++)
                assert_true(values[a] == expected[a][i]);
            assert_int_equal(p.red << 16 | p.green << 8 | p.blue, expected.rgb(i));
        }
    }
}

static void gives_the_librarys_particles(void **state) {
    Rig rig(state);
    check_particles(rig, *state ? reinterpret_cast<const void *>(particles_at) : nullptr);
}

static void gives_the_librarys_values(void **state) {
    Rig rig(state);
    trispawn_fill_desc desc = fill_of(TRISPAWN_GENERATOR_PHILOX, (1ull << 35) + 1);
    float *uniform = rig.upload(std::vector<float>(COUNT)),
          *normal = rig.upload(std::vector<float>(COUNT));
    if (*state)
        values_at<<<COUNT / 64, 64>>>(desc.seed, desc.offset, uniform, normal);
    for (unsigned i = 0; !*state && i < COUNT; i++) {
        uniform[i] = trispawn_uniform_at(desc.seed, desc.offset + i, -3.3f, 7.1f);
        normal[i] = trispawn_normal_at(desc.seed, desc.offset + i, 3, 1.7f);
    }
    for (auto [values, distribution] :
         {std::pair{uniform, DISTRIBUTIONS[0]}, {normal, DISTRIBUTIONS[1]}}) {
        desc.distribution = distribution;
        assert_true(rig.download<float>(values, COUNT) ==
                    rig.fill<float>(desc, TRISPAWN_ELEMENT_FLOAT32, COUNT));
    }
}

static std::string compile_with_nvrtc(const char *option) {
    const char *source = R"(
        extern "C" {
        #include <trispawn/device.h>
        __global__ void particles_at(trispawn_spawner spawner, unsigned long long first,
                                     trispawn_particle *out) {
            unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
            out[i] = trispawn_particle_at(&spawner, first + i);
        }
        })";
    const char *options[] = {"-Iinclude", option};
    nvrtcProgram program;
    size_t size;
    assert_int_equal(nvrtcCreateProgram(&program, source, "user.cu", 0, nullptr, nullptr), 0);
    nvrtcResult result = nvrtcCompileProgram(program, 2, options);
    assert_int_equal(nvrtcGetProgramLogSize(program, &size), 0);
    std::string text(size, '\0');
    assert_int_equal(nvrtcGetProgramLog(program, text.data()), 0);
    assert_string_equal(text.c_str(), "");
    assert_int_equal(result, NVRTC_SUCCESS);
    assert_int_equal(nvrtcGetPTXSize(program, &size), 0);
    text.resize(size);
    assert_int_equal(nvrtcGetPTX(program, text.data()), 0);
    assert_int_equal(nvrtcDestroyProgram(&program), 0);
    return text;
}

// An addition that names no rounding is the only kind that the assembler may fuse.
static void leaves_nvrtc_nothing_to_fuse(void **) {
    std::string fused = compile_with_nvrtc("--fmad=true"),
                unfused = compile_with_nvrtc("--fmad=false");
    auto occurrences = [](const std::string &text, const char *word) {
        size_t count = 0;
        for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1))
            count++;
        return count;
    };
    assert_contains(fused.c_str(), ".entry particles_at(");
    assert_int_equal(occurrences(fused, "add.f32") + occurrences(fused, "sub.f32"), 0);
    assert_int_equal(occurrences(fused, "fma.rn.f32"), occurrences(unfused, "fma.rn.f32"));
}

static void gives_the_librarys_particles_under_nvrtc_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_DEVICE);
    std::string ptx = compile_with_nvrtc("--fmad=true");
    cudaLibrary_t library;
    cudaKernel_t kernel;
    assert_int_equal(
        cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0), 0);
    assert_int_equal(cudaLibraryGetKernel(&kernel, library, "particles_at"), 0);
    check_particles(rig, kernel);
    assert_int_equal(cudaLibraryUnload(library), 0);
}

int main(int argc, char **argv) {
    const CMUnitTest tests[] = {
        test_on_both(gives_the_librarys_particles),
        test_on_both(gives_the_librarys_values),
        cmocka_unit_test(leaves_nvrtc_nothing_to_fuse),
        cmocka_unit_test(gives_the_librarys_particles_under_nvrtc_gpu),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
