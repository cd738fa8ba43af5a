# The demo, and the tests against CImg.

$(BUILD)/samples/demo: PROGRAM_LIBS = -lX11

.PHONY: demo-window
demo-window: $(BUILD)/samples/demo
	$< $(ARGS)

# CImg's rounding changed in 3.6.0. Given a second CImg.h, the same tests are built against it too.
OTHER_CIMG_INCLUDE ?= $(wildcard $(abspath $(TOOLS))/other-cimg/include)
ifneq ($(OTHER_CIMG_INCLUDE),)
TEST_PROGRAMS += $(BUILD)/tests/test_cimg_other
$(eval $(call program,tests/draw/test_cimg_other.cpp,$(BUILD)/tests/support.a,-lcmocka))
$(OBJ)/tests/draw/test_cimg_other.cpp.o: tests/draw/test_cimg.cpp $(BUILD)/settings | $(BUILD)/have/test
	@mkdir -p $(@D)
	$(call say,CXX,$< with the other CImg)
	$(CXX) $(call system_includes,$(OTHER_CIMG_INCLUDE)) $(ALL_CXXFLAGS) -c $< -o $@
endif
