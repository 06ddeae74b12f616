#error "Sources for another chip must not be compiled."
