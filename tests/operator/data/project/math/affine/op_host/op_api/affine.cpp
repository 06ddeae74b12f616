#error "The callers of an operator must not be compiled."
