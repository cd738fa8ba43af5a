# The pictures of the README and the docs. The film needs ffmpeg.

GALLERY_WORK := $(BUILD)/gallery
MOVING_PRESETS = $(basename $(notdir $(shell grep -l '^loop' $(PRESET_FILES))))

.PHONY: gallery gallery-presets gallery-examples gallery-film
gallery: gallery-presets gallery-examples gallery-film

gallery-presets: $(BUILD)/trispawn
	for preset in $(basename $(notdir $(PRESET_FILES))); do \
	    case " $(MOVING_PRESETS) " in *" $$preset "*) time=30 ;; *) time=0 ;; esac; \
	    $< render --preset $$preset --size 1280x800 --scale 0.375 --time $$time --quality 92 \
	        -o assets/gallery/$$preset.jpg || exit; \
	done

gallery-examples: $(BUILD)/trispawn
	rm -rf $(GALLERY_WORK) && mkdir -p $(GALLERY_WORK)
	sed -n '/^```sh/,/^```$$/{/^```/!p}' docs/examples.md | \
	    (cd $(GALLERY_WORK) && PATH="$(abspath $(BUILD)):$$PATH" sh -e)
	cp $(GALLERY_WORK)/*.jpg assets/examples

# Every second frame of the first example, as WebP, which is far smaller than a GIF.
gallery-film: gallery-examples
	$(BUILD)/trispawn animate --recipe $(GALLERY_WORK)/night.ini --size 512x256 -o $(GALLERY_WORK)/night.png
	ffmpeg -loglevel error -y -i $(GALLERY_WORK)/night.png -vf framestep=2 -c:v libwebp_anim \
	    -quality 25 -loop 0 assets/night.webp
