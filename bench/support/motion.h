/* The rows of motion and layers that both back ends have. `ms` times a piece of work. */
#ifndef BENCH_MOTION_H
#define BENCH_MOTION_H

#include "soft.h"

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
    auto frame = [&](const trispawn_spawn_desc &scene, double time) {
        return [&, time] {
            trispawn_draw_desc desc = TRISPAWN_DRAW_DESC_INIT;
            desc.time = time;
            check(context, trispawn_render(context, &scene, &desc, &picture.frame));
        };
    };
    const std::vector<uint8_t> wanted = drawn_in_steps(moving, 0);
    for (double time : {0.0, 1e6}) {
        frame(moving, time)();
        require(picture.bytes(context) == wanted, "a moving frame is not its moved particles");
    }
    report_by_turns(who + " moving dust", ms, frame(moving, 0), "still", frame(still, 0), 1 / 1.3);
    report_by_turns(who + " moving dust, frame 10^6", ms, frame(moving, 1e6), "frame 0",
                    frame(moving, 0), 0.95);
}

/* The glow scene, moving, with and without turbulence, an orbit and path-over-life. */
template <class Timer>
void bench_flow(const std::string &who, trispawn_context *context, trispawn_memory where, Timer ms,
                double target) {
    SoftDrawing glow(context, SOFT_SCENES[0], TRISPAWN_BLEND_ADD, where);
    const trispawn_spawn_desc plain = set_moving(glow.scene);
    trispawn_spawn_desc flowing = plain;
    flowing.turbulence = {2, 100, 64};
    flowing.orbit = 0.2f;
    flowing.orbit_falloff = 400;
    flowing.path_over_life = {4, {1, 0, 0, 1}};
    auto frame = [&](const trispawn_spawn_desc &scene, double time) {
        return [&, time] {
            glow.scene = scene;
            glow.look.time = time;
            glow.draw(context);
        };
    };
    frame(plain, 0)();
    const std::vector<uint8_t> unstirred = glow.bytes(context);
    frame(flowing, 0)();
    const std::vector<uint8_t> first = glow.bytes(context);
    frame(flowing, 1e6)();
    require(first != unstirred && first == glow.bytes(context), "the flow does not loop");
    report_by_turns(who + " flowing glow", ms, frame(flowing, 0), "no flow", frame(plain, 0),
                    target);
    report_by_turns(who + " flowing glow, frame 10^6", ms, frame(flowing, 1e6), "frame 0",
                    frame(flowing, 0), 0.95);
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
