/* trispawn spawns and moves a fountain, and SDL draws its vertices.
 *
 *     sdl                 plays it until the window is closed
 *     sdl TIME FILE.bmp   saves that one frame */
#include <SDL2/SDL.h>
#include <stdio.h>
#include <stdlib.h>
#include <trispawn.h>

enum { WIDTH = 640, HEIGHT = 480, COUNT = 3000, FRAME_MS = 16 };

static trispawn_spawn_desc fountain(void) {
    trispawn_spawn_desc scene = TRISPAWN_SPAWN_DESC_INIT;
    scene.count = COUNT;
    scene.emitter = (trispawn_emitter){TRISPAWN_EMITTER_DISC, {320, 470, 5}, NULL};
    scene.radius = trispawn_uniform(3, 8);
    scene.speed = trispawn_uniform(6, 11);
    scene.direction = trispawn_uniform(-105, -75);
    scene.gravity[1] = 0.15f;
    scene.loop = 120;
    scene.birth = trispawn_uniform(0, 120);
    scene.life = trispawn_uniform(80, 120);
    scene.opacity_over_life = (trispawn_curve){2, {1, 0}};
    return scene;
}

static int draw(SDL_Renderer *renderer, const trispawn_vertex *vertices) {
    const int stride = sizeof *vertices;
    return SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND) ||
           SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255) || SDL_RenderClear(renderer) ||
           SDL_RenderGeometryRaw(renderer, NULL, &vertices->x, stride,
                                 (const SDL_Color *)&vertices->red, stride, NULL, 0, 3 * COUNT,
                                 NULL, 0, 0);
}

static int save(SDL_Renderer *renderer, const char *path) {
    SDL_Surface *shot = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
    int failed =
        !shot ||
        SDL_RenderReadPixels(renderer, NULL, shot->format->format, shot->pixels, shot->pitch) ||
        SDL_SaveBMP(shot, path);
    SDL_FreeSurface(shot);
    return failed;
}

/* Returns NULL, or why it failed. */
static const char *play(trispawn_context *context, SDL_Renderer *renderer, double time,
                        const char *path, trispawn_buffer **arrays /* [2] */) {
    static trispawn_vertex vertices[COUNT][3];
    const trispawn_spawn_desc scene = fountain();
    trispawn_particles born = TRISPAWN_PARTICLES_INIT, now = born;
    born.count = now.count = COUNT;
    if (trispawn_alloc_for_scene(context, &scene, &born, &arrays[0]) ||
        trispawn_alloc_for_scene(context, &scene, &now, &arrays[1]) ||
        trispawn_spawn(context, &scene, &born))
        return trispawn_last_error(context);

    for (uint64_t frame = 0; !SDL_QuitRequested(); frame++) {
        if (trispawn_move(context, &scene, time + (double)frame, &born, &now) ||
            trispawn_vertices(context, NULL, &now, vertices[0]))
            return trispawn_last_error(context);
        if (draw(renderer, vertices[0]) || (path && save(renderer, path)))
            return SDL_GetError();
        if (path)
            break;
        SDL_RenderPresent(renderer);
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        SDL_Delay(FRAME_MS);
    }
    return NULL;
}

int main(int argc, char **argv) {
    trispawn_context *context;
    trispawn_buffer *arrays[2] = {NULL, NULL};
    SDL_Window *window;
    SDL_Renderer *renderer;
    const char *error;
    if (trispawn_context_create(NULL, &context))
        error = trispawn_last_error(context);
    else if (SDL_Init(SDL_INIT_VIDEO) ||
             SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer))
        error = SDL_GetError();
    else
        error = play(context, renderer, argc > 1 ? strtod(argv[1], NULL) : 0,
                     argc > 2 ? argv[2] : NULL, arrays);
    if (error)
        (void)fprintf(stderr, "sdl: %s\n", error);
    trispawn_buffer_destroy(arrays[0]);
    trispawn_buffer_destroy(arrays[1]);
    trispawn_context_destroy(context);
    SDL_Quit();
    return error != NULL;
}
