#error "ascsim does not supply the graph engine: its options, its allocators, its fallbacks and the framework plugins"
