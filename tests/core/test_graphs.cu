// Captured calls give the CPU's pictures, whatever their context does afterwards.
#include <chrono>
#include <cuda_runtime.h>
#include <list>
#include <string>
#include <thread>

#include "support/spawning.h"

#define assert_cuda(call) assert_int_equal(call, cudaSuccess)

namespace {

// A recipe, and a frame on the GPU to draw it in.
class Scene {
  public:
    Scene(Rig &rig, const std::vector<std::pair<const char *, std::string>> &options) {
        assert_ok(rig.context, trispawn_recipe_create(rig.context, &recipe));
        for (const auto &[name, value] : options)
            assert_ok(rig.context, trispawn_recipe_set(rig.context, recipe, name, value.c_str()));
        assert_ok(rig.context,
                  trispawn_recipe_resolve(rig.context, recipe, nullptr, nullptr, &frame));
        wanted.resize(size_t{frame.width} * frame.height * frame.channels);
        frame.pixels = wanted.data();
        Rig cpu(cpu_context(0, TRISPAWN_SIMD_AUTO), TRISPAWN_MEMORY_HOST);
        assert_ok(cpu.context, draw(cpu.context));
        frame.memory = TRISPAWN_MEMORY_DEVICE;
        frame.pixels = rig.upload(std::vector<uint8_t>(wanted.size()));
    }
    Scene(const Scene &) = delete;
    ~Scene() {
        trispawn_recipe_destroy(recipe);
    }

    trispawn_status draw(trispawn_context *context) const {
        return trispawn_render_recipe(context, recipe, 0, &frame);
    }

    // Waits for every stream, and leaves the frame blank.
    bool was_drawn() const {
        std::vector<uint8_t> found(wanted.size());
        assert_cuda(cudaDeviceSynchronize());
        assert_cuda(cudaMemcpy(found.data(), frame.pixels, found.size(), cudaMemcpyDeviceToHost));
        assert_cuda(cudaMemset(frame.pixels, 0, found.size()));
        assert_cuda(cudaDeviceSynchronize());
        return found == wanted;
    }

    void warm_up(trispawn_context *context) const {
        assert_ok(context, draw(context));
        assert_ok(context, trispawn_wait(context));
        assert_true(was_drawn());
    }

  private:
    trispawn_recipe *recipe = nullptr;
    trispawn_frame frame = TRISPAWN_FRAME_INIT;
    std::vector<uint8_t> wanted;
};

// One with all that a context caches: a ramp, XORWOW's jumps and a backdrop.
Scene with_tables(Rig &rig, const char *ramp, const char *size, int count = 300) {
    return {rig,
            {{"color", ramp},
             {"size", size},
             {"count", std::to_string(count)},
             {"opacity", "0.5"},
             {"generator", "xorwow"},
             {"background", "classic"}}};
}

Scene plain(Rig &rig, int seed, int count) {
    return {rig,
            {{"seed", std::to_string(seed)}, {"count", std::to_string(count)}, {"radius", "1..4"}}};
}

// What `calls` queue on the context, and a stream of its own to launch that on.
class Graph {
  public:
    template <class Calls> Graph(trispawn_context *context, Calls calls) {
        cudaGraph_t graph;
        assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
        assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        assert_ok(context, trispawn_set_stream(context, stream));
        calls();
        assert_cuda(cudaStreamEndCapture(stream, &graph));
        assert_ok(context, trispawn_set_stream(context, nullptr));
        assert_cuda(cudaGraphInstantiate(&instance, graph, 0));
        assert_cuda(cudaGraphDestroy(graph));
    }
    Graph(const Graph &) = delete;
    ~Graph() {
        assert_cuda(cudaGraphExecDestroy(instance));
        assert_cuda(cudaStreamDestroy(stream));
    }

    void launch() const {
        assert_cuda(cudaGraphLaunch(instance, stream));
    }

  private:
    cudaStream_t stream = nullptr;
    cudaGraphExec_t instance = nullptr;
};

Graph graph_of(trispawn_context *context, const Scene &scene) {
    return {context, [&] { assert_ok(context, scene.draw(context)); }};
}

void later_calls_leave_a_graph_its_tables_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_DEVICE);
    const Scene scene = with_tables(rig, "ramp:ice", "200x100");
    scene.warm_up(rig.context);
    const Graph graph = graph_of(rig.context, scene);
    // The first would fit in the graph's blocks, and the second would have them freed.
    for (const char *size : {"100x200", "900x700"}) {
        const Scene other = with_tables(rig, "ramp:dusk", size, *size == '1' ? 300 : 20000);
        other.warm_up(rig.context);
        const Graph later = graph_of(rig.context, other);
        graph.launch();
        later.launch();
        assert_true(scene.was_drawn() && other.was_drawn());
    }
    scene.warm_up(rig.context);
}

void graphs_of_one_warm_up_run_beside_each_other_and_calls_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_DEVICE);
    const int count = getenv("TRISPAWN_SMALL") ? 500 : 20000;
    const Scene a = plain(rig, 1, count), b = plain(rig, 2, count), c = plain(rig, 3, count);
    c.warm_up(rig.context);
    const Graph first = graph_of(rig.context, a), second = graph_of(rig.context, b);
    for (int round = 0; round < (getenv("TRISPAWN_SMALL") ? 2 : 50); round++) {
        first.launch();
        second.launch();
        assert_ok(rig.context, c.draw(rig.context));
        assert_true(a.was_drawn() && b.was_drawn() && c.was_drawn());
    }
}

void one_graph_holds_calls_of_several_sizes_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_DEVICE);
    const Scene scenes[] = {plain(rig, 1, 100), plain(rig, 2, 9000),
                            with_tables(rig, "ramp:ice", "200x100")};
    for (const Scene &scene : scenes)
        scene.warm_up(rig.context);
    const Graph graph(rig.context, [&] {
        for (const Scene &scene : scenes)
            assert_ok(rig.context, scene.draw(rig.context));
    });
    graph.launch();
    for (const Scene &scene : scenes)
        assert_true(scene.was_drawn());
}

void a_graph_outlives_its_context_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_DEVICE);
    const Scene scene = with_tables(rig, "ramp:ice", "200x100");
    trispawn_context *brief = gpu_context();
    scene.warm_up(brief);
    const Graph graph = graph_of(brief, scene);
    trispawn_context_destroy(brief);
    with_tables(rig, "ramp:dusk", "100x200").warm_up(rig.context); // takes whatever was freed
    graph.launch();
    assert_true(scene.was_drawn());
}

void refused_calls_leave_the_capture_as_it_was_gpu(void **) {
    Rig rig(gpu_context(), TRISPAWN_MEMORY_DEVICE);
    const Scene scene = with_tables(rig, "ramp:ice", "200x100"),
                new_ramp = with_tables(rig, "ramp:dusk", "200x100"),
                new_backdrop = with_tables(rig, "ramp:ice", "100x200");
    const trispawn_states states = rig.states(TRISPAWN_GENERATOR_MTGP32, 1);
    scene.warm_up(rig.context);
    const Graph graph(rig.context, [&] {
        trispawn_context *context = rig.context;
        constexpr trispawn_status INVALID = TRISPAWN_ERROR_INVALID;
        assert_ok(context, scene.draw(context));
        assert_refused(context, new_ramp.draw(context), INVALID, "uploads a table");
        assert_refused(context, new_backdrop.draw(context), INVALID, "cannot capture");
        assert_refused(context, trispawn_seed_states(context, &states, 0, 0, 0), INVALID,
                       "from the host");
        assert_refused(context, trispawn_alloc(context, TRISPAWN_MEMORY_DEVICE, 1, rig.owner()),
                       INVALID, "allocates");
        assert_refused(context, trispawn_wait(context), INVALID, "waits");
    });
    for (int launch = 0; launch < 2; launch++) { // the second would see what the first spoiled
        graph.launch();
        assert_true(scene.was_drawn());
    }
    new_backdrop.warm_up(rig.context);
}

// CUDA ends a destroyed graph's holds on a thread of its own, in its own time.
void let_cuda_catch_up() {
    assert_cuda(cudaDeviceSynchronize());
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

int64_t free_bytes() {
    size_t free, total;
    assert_cuda(cudaMemGetInfo(&free, &total));
    return int64_t(free);
}

void the_memory_of_destroyed_graphs_is_reused_and_freed_gpu(void **) {
    skip_if_small();
    Rig rig(gpu_context(), TRISPAWN_MEMORY_DEVICE);
    const Scene scene = plain(rig, 1, 100000);
    scene.warm_up(rig.context);
    constexpr int GRAPHS = 32;
    int64_t at_first = free_bytes(), taken_by_all;
    {
        std::list<Graph> graphs;
        for (int i = 0; i < GRAPHS; i++)
            graphs.emplace_back(rig.context,
                                [&] { assert_ok(rig.context, scene.draw(rig.context)); });
        taken_by_all = at_first - free_bytes();
    }
    assert_true(taken_by_all > GRAPHS * (int64_t{1} << 20));
    for (int i = 0; i < 100 && at_first - free_bytes() >= taken_by_all / 4; i++) {
        let_cuda_catch_up();
        trispawn_context_destroy(gpu_context());
    }
    assert_true(at_first - free_bytes() < taken_by_all / 4);

    for (int i = 0; i < GRAPHS; i++) {
        let_cuda_catch_up();
        const Graph graph = graph_of(rig.context, scene);
        graph.launch();
        assert_true(scene.was_drawn());
    }
    assert_true(at_first - free_bytes() < taken_by_all / 2);
}

} // namespace

int main(int argc, char **argv) {
    const CMUnitTest tests[] = {
        cmocka_unit_test(later_calls_leave_a_graph_its_tables_gpu),
        cmocka_unit_test(graphs_of_one_warm_up_run_beside_each_other_and_calls_gpu),
        cmocka_unit_test(one_graph_holds_calls_of_several_sizes_gpu),
        cmocka_unit_test(a_graph_outlives_its_context_gpu),
        cmocka_unit_test(refused_calls_leave_the_capture_as_it_was_gpu),
        cmocka_unit_test(the_memory_of_destroyed_graphs_is_reused_and_freed_gpu),
    };
    filter_tests(argc, argv);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
