#pragma once

#include "lib/matmul/engine.h"

namespace ascsim::facade {

// Whether this core computes the object's products. Refuses a call that no core would serve.
bool ComputesHere(const MatmulState& state, Site site);

// Checks the types, the shape and the tiling before a product's first tile.
void BeginProduct(MatmulState& state, Site site);

}  // namespace ascsim::facade
