// Which results of an instruction rest on undefined bytes.
#pragma once

#include <vector>

#include "isa/plan.h"

namespace ascsim::check {

// Sorts the ranges, and joins those that overlap or touch.
void Coalesce(std::vector<ByteRange>& ranges);

// `holes` are the undefined bytes that the instruction reads, coalesced. Replaces `stains` with the bytes that it makes
// undefined, coalesced too. The instruction must not have run yet.
//
// A defined zero times anything is defined. A byte of results that are smaller than a byte is defined if any of them
// is.
void Spread(const isa::Plan& plan, const std::vector<ByteRange>& holes, std::vector<ByteRange>& stains);

}  // namespace ascsim::check
