# The pictures of docs/fitting.md, made by its own commands from scikit-image's photographs.

FITTING_WORK := $(BUILD)/fitting

.PHONY: gallery-fitting
gallery: gallery-fitting
gallery-fitting: $(BUILD)/trispawn | $(BUILD)/have/gallery-fitting
	rm -rf $(FITTING_WORK) && mkdir -p $(FITTING_WORK) assets/fitting
	photos=$$($(VENV)/bin/python -c 'import skimage.data as data; print(data.__path__[0])') && \
	    cp "$$photos"/astronaut.png "$$photos"/chelsea.png "$$photos"/coffee.png $(FITTING_WORK)
	sed -n '/^```sh/,/^```$$/{/^```/!p}' docs/fitting.md | grep -v photos/ | \
	    (cd $(FITTING_WORK) && PATH="$(abspath $(BUILD)):$$PATH" sh -e)
	cp $(FITTING_WORK)/*.jpg assets/fitting
