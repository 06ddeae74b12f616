// Seeded inputs. A spelling, a seed and a name give the same bytes on every host and in every release.
#pragma once

#include <cstdint>
#include <string_view>

#include "ascsim/tensor.h"

namespace ascsim {

// What an input gets when the user names no generator: "uniform:-1,1", or "integers" for an integer type.
std::string_view DefaultGenerator(DType dtype);

// `generator` is a spelling such as "uniform:-2,2" or "special"; docs/reference/case-format.md lists them. Each
// `name` has its own stream, so that adding a tensor to a case leaves the others as they were. Throws Error for a bad
// spelling.
Tensor Generate(std::string_view generator, DType dtype, const Shape& shape, uint64_t seed, std::string_view name);

}  // namespace ascsim
