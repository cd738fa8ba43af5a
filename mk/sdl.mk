# The SDL sample. The library does not link SDL.

$(OBJ)/samples/sdl.c.o: | $(BUILD)/have/sdl
$(BUILD)/samples/sdl: PROGRAM_LIBS = -lSDL2
