/* The rows of motion and layers that both back ends have. `ms` times a piece of work. */
#ifndef BENCH_MOTION_H
#define BENCH_MOTION_H

#include "drawing.h"

/* Every particle shows at every time, so a frame has as many as a still one. */
inline trispawn_spawn_desc set_moving(trispawn_spawn_desc scene) {
    scene.loop = 64;
    scene.speed = trispawn_uniform(0, 2);
    scene.gravity[1] = 0.02f;
    scene.drag = 0.02f;
    scene.birth = trispawn_uniform(0, 64);
    scene.life = trispawn_uniform(64, 64);
    scene.opacity_over_life = {2, {1, 0}};
    return scene;
}

/* Times two pieces of work by turns, so that a busy machine slows both. */
template <class Timer, class Ours, class Peer>
void report_by_turns(const std::string &work, Timer ms, Ours ours, const char *name, Peer peer,
                     double target) {
    std::vector<double> our_times, peer_times;
    for (int turn = 0; turn < 3; turn++) {
        our_times.push_back(ms(ours));
        peer_times.push_back(ms(peer));
    }
    report(work.c_str(), median(our_times), name, median(peer_times), target);
}

/* The picture by other calls: the CPU spawns, moves and draws arrays. */
inline std::vector<uint8_t> drawn_in_steps(const trispawn_spawn_desc &scene, double time) {
    trispawn_context *cpu = open_context(TRISPAWN_DEVICE_CPU);
    Picture picture(cpu, scene.width, scene.height, TRISPAWN_MEMORY_HOST);
    trispawn_particles particles = TRISPAWN_PARTICLES_INIT;
    Buffer arrays;
    particles.count = scene.count;
    check(cpu, trispawn_alloc_for_scene(cpu, &scene, &particles, &arrays));
    check(cpu, trispawn_spawn(cpu, &scene, &particles));
    check(cpu, trispawn_move(cpu, &scene, time, &particles, &particles));
    check(cpu, trispawn_draw_particles(cpu, nullptr, &particles, &picture.frame));
    std::vector<uint8_t> bytes = picture.bytes(cpu);
    trispawn_context_destroy(cpu);
    return bytes;
}

template <class Timer>
void bench_moving(const std::string &who, trispawn_context *context, trispawn_memory where,
                  Timer ms) {
    const trispawn_spawn_desc still = DUST.desc(), moving = set_moving(still);
    Picture picture(context, DUST.width, DUST.height, where);
    auto frame = [&](const trispawn_spawn_desc &scene, double epoch) {
        return [&, epoch] {
            trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
            desc.epoch = epoch;
            check(context, trispawn_render(context, &scene, &desc, &picture.frame));
        };
    };
    const std::vector<uint8_t> wanted = drawn_in_steps(moving, 0);
    for (double epoch : {0.0, 1e6}) {
        frame(moving, epoch)();
        require(picture.bytes(context) == wanted, "a moving frame is not its moved particles");
    }
    report_by_turns(who + " moving dust", ms, frame(moving, 0), "still", frame(still, 0), 1 / 1.3);
    report_by_turns(who + " moving dust, frame 10^6", ms, frame(moving, 1e6), "frame 0",
                    frame(moving, 0), 0.95);
}

template <class Timer>
void bench_layers(const std::string &who, trispawn_context *context, trispawn_memory where,
                  const Scene &scene, Timer ms) {
    constexpr uint32_t LAYERS = 8;
    const trispawn_spawn_desc whole = scene.desc();
    trispawn_spawn_desc parts[LAYERS];
    trispawn_layer layers[LAYERS];
    for (uint32_t i = 0; i < LAYERS; i++) {
        parts[i] = whole;
        parts[i].count = whole.count / LAYERS;
        parts[i].first = i * parts[i].count;
        layers[i] = TRISPAWN_LAYER_INIT;
        layers[i].scene = &parts[i];
    }
    Picture picture(context, scene.width, scene.height, where);
    auto eight = [&] {
        check(context, trispawn_draw_layers(context, nullptr, layers, LAYERS, &picture.frame));
    };
    auto one = [&] { check(context, trispawn_render(context, &whole, nullptr, &picture.frame)); };
    eight();
    require(picture.bytes(context) == drawn_in_steps(whole, 0), "eight layers are not their scene");
    report_by_turns(who + " eight layers, " + scene.name, ms, eight, "one layer", one, 1 / 1.3);
}

#endif
