#error "ascsim does not supply this builder of contexts; it makes the contexts of an operator itself"
