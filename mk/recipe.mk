# Presets, the gallery made from them, and the texts that the command line writes about itself.

PRESET_FILES := $(wildcard assets/presets/*.ini)

$(OBJ)/src/recipe/builtins.c.o: $(PRESET_FILES)

$(BUILD)/trispawn.1: $(BUILD)/trispawn
	$< --man-page > $@

$(BUILD)/trispawn.bash: $(BUILD)/trispawn
	$< --completion > $@

.PHONY: gallery
gallery: $(BUILD)/trispawn
	mkdir -p assets/gallery
	for preset in $(basename $(notdir $(PRESET_FILES))); do \
	    $< render --preset $$preset --size 1280x800 --scale 0.375 --quality 92 \
	        -o assets/gallery/$$preset.jpg || exit; \
	done

# A locale with a decimal comma, which recipes must ignore.
$(BUILD)/tests/test_recipe: | $(BUILD)/de_DE
$(BUILD)/de_DE: | $(BUILD)/have/test
	localedef -i de_DE -f ISO-8859-1 $@

# Rewrites the pinned hashes; `git diff` then shows which recipes are new or have changed.
.PHONY: hashes
hashes: $(BUILD)/tests/test_frozen_recipes
	$< --print > $(BUILD)/hashes.inc
	cp $(BUILD)/hashes.inc tests/frozen/hashes.inc
