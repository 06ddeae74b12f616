// Which results of an instruction rest on undefined bytes.
#pragma once

#include <vector>

#include "isa/plan.h"

namespace ascsim::check {

// Sorts the ranges, and joins those that overlap or touch.
void Coalesce(std::vector<ByteRange>& ranges);

// `undefined` holds the undefined bytes that the instruction reads, coalesced. Replaces `tainted` with the bytes that
// it makes undefined, coalesced too. The instruction must not have run yet.
//
// A defined zero times anything is defined. A byte of results that are smaller than a byte is defined if any of them
// is.
void PropagateTaint(const isa::Plan& plan, const std::vector<ByteRange>& undefined, std::vector<ByteRange>& tainted);

}  // namespace ascsim::check
