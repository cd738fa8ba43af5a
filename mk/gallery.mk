# The pictures of the README and the docs. The first example needs ffmpeg.

GALLERY_WORK := $(BUILD)/gallery
MOVING_PRESETS = $(basename $(notdir $(shell grep -l '^loop' $(PRESET_FILES))))
# Without a user's pictures, cut-and-paste is only boxes.
SHOWN_PRESETS = $(filter-out cut-and-paste,$(basename $(notdir $(PRESET_FILES))))

.PHONY: gallery gallery-presets gallery-examples gallery-animation
gallery: gallery-presets gallery-examples gallery-animation

gallery-presets: $(BUILD)/trispawn
	for preset in $(SHOWN_PRESETS); do \
	    case " $(MOVING_PRESETS) " in *" $$preset "*) time=30 ;; *) time=0 ;; esac; \
	    $< render --preset $$preset --size 1280x800 --scale 0.375 --time $$time --quality 92 \
	        -o assets/gallery/$$preset.jpg || exit; \
	done

gallery-examples: $(BUILD)/trispawn
	rm -rf $(GALLERY_WORK) && mkdir -p $(GALLERY_WORK)
	sed -n '/^```sh/,/^```$$/{/^```/!p}' docs/examples.md | \
	    (cd $(GALLERY_WORK) && PATH="$(abspath $(BUILD)):$$PATH" sh -e)
	cp $(GALLERY_WORK)/*.jpg assets/examples

# Every second frame of the first example, for the README.
gallery-animation: gallery-examples
	$(BUILD)/trispawn animate --recipe $(GALLERY_WORK)/night.ini --size 512x256 --step 2 --fps 15 \
	    --quality 25 -o assets/night.webp
