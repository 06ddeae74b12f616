// Each family's table of definitions. A new family joins the list in definition.cpp.
#pragma once

#include "isa/definition.h"

namespace ascsim::isa {

std::span<const Definition> ElementwiseFamily();
std::span<const Definition> CastFamily();
std::span<const Definition> CompareFamily();
std::span<const Definition> ReduceFamily();
std::span<const Definition> LibraryStepFamily();
std::span<const Definition> CompoundFamily();
std::span<const Definition> GatherFamily();
std::span<const Definition> TransposeFamily();
std::span<const Definition> SortFamily();

std::span<const Definition> DataCopyFamily();
std::span<const Definition> MultiCopyFamily();
std::span<const Definition> RegisterMoveFamily();

std::span<const Definition> CubeLoadFamily();
std::span<const Definition> WindowLoadFamily();
std::span<const Definition> ImageLoadFamily();
std::span<const Definition> ProductFamily();
std::span<const Definition> FixpipeFamily();

std::span<const Definition> ScalarFamily();
std::span<const Definition> ControlFamily();

}  // namespace ascsim::isa
