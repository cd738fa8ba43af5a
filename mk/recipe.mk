# Presets, their pinned hashes, and the texts that the command line writes about itself.

PRESET_FILES := $(wildcard assets/presets/*.ini)

$(OBJ)/src/recipe/builtins.c.o: $(PRESET_FILES)

$(BUILD)/trispawn.1: $(BUILD)/trispawn
	$< --man-page > $@

$(BUILD)/trispawn.bash: $(BUILD)/trispawn
	$< --completion > $@

# A locale with a decimal comma, which recipes must ignore.
$(BUILD)/tests/test_recipe: | $(BUILD)/de_DE
$(BUILD)/de_DE: | $(BUILD)/have/test
	localedef -i de_DE -f ISO-8859-1 $@

# Rewrites the pinned hashes; `git diff` then shows which recipes are new or have changed.
.PHONY: hashes
hashes: $(BUILD)/tests/test_frozen_recipes
	$< --print > $(BUILD)/hashes.inc
	cp $(BUILD)/hashes.inc tests/frozen/hashes.inc
