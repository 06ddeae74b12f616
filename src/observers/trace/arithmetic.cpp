#include "observers/trace/arithmetic.h"

#include <algorithm>

#include "base/align.h"
#include "isa/element.h"

namespace ascsim::trace {

void ArithmeticPreview::Run(const isa::Plan& plan, const Visitor& visitor) {
  if (plan.accesses.empty()) return;
  plan_ = plan;
  plan_.listener = this;
  visitor_ = &visitor;
  for (const isa::Transfer& transfer : plan.transfers) {
    const isa::Access& dst = plan.accesses[transfer.dst];
    if (transfer.kind == isa::Transfer::Kind::kMove && dst.kind == isa::AccessKind::kAtomic) {
      PreviewAtomicMove(dst, plan.accesses[transfer.src]);
    }
  }
  if (plan.definition->lanes == nullptr) return;
  CopyDestinations();
  results_.clear();
  plan.definition->lanes(plan_, *this);
}

void ArithmeticPreview::CopyDestinations() {
  for (Copy& copy : copies_) copy.range = {};
  for (const isa::Access& access : plan_.accesses) {
    if (access.kind == isa::AccessKind::kRead || access.space == Space::kGm) continue;
    ByteRange& range = copies_[static_cast<size_t>(access.space)].range;
    range = range.size() == 0
                ? access.extent
                : ByteRange{std::min(range.begin, access.extent.begin), std::max(range.end, access.extent.end)};
  }
  for (Copy& copy : copies_) {
    copy.bytes.assign(reinterpret_cast<const uint8_t*>(copy.range.begin),
                      reinterpret_cast<const uint8_t*>(copy.range.end));
  }
}

bool ArithmeticPreview::Redirect(isa::Elements& element) const {
  const Copy& copy = copies_[static_cast<size_t>(element.space)];
  if (!isa::Contains(copy.range, {element.position / 8, DivideUp(element.position + element.width, 8)})) return false;
  element.position += (reinterpret_cast<uintptr_t>(copy.bytes.data()) - copy.range.begin) * 8;
  return true;
}

void ArithmeticPreview::WriteGroup() {
  for (auto& [element, bits] : results_) {
    if (Redirect(element)) isa::StoreElement(plan_, element, bits);
  }
  results_.clear();
}

void ArithmeticPreview::Combine(const isa::Elements& element, uint64_t bits) {
  element_ = element;
  num::Apply(isa::AtomicArithmetic(plan_), element.type, isa::LoadElement(plan_, element), bits, plan_.rules());
}

void ArithmeticPreview::PreviewAtomicMove(const isa::Access& dst, const isa::Access& src) {
  const DType type = plan_.registers.atomic_type;
  const auto width = static_cast<uint8_t>(BitWidth(type));
  dst.region.ForEachRunWith(src.region, [&](uintptr_t target, uintptr_t source) {
    for (uint64_t bit = 0; bit + width <= dst.region.bytes * 8; bit += width) {
      Combine({Space::kGm, type, width, target * 8 + bit},
              isa::LoadElement(plan_, {src.space, type, width, source * 8 + bit}));
    }
  });
}

void ArithmeticPreview::Visit(const isa::Lane& lane) {
  if (lane.group != group_) WriteGroup();
  group_ = lane.group;
  values_.clear();
  for (const isa::Elements& source : lane.sources) {
    for (uint32_t i = 0; i < source.count; ++i) {
      isa::Elements element = source;
      element.position += i * static_cast<uint64_t>(source.stride);
      Redirect(element);
      values_.push_back(isa::LoadElement(plan_, element));
    }
  }
  element_ = lane.result;
  const uint64_t bits = plan_.definition->evaluate(plan_, lane, values_);
  if (lane.result.space == Space::kGm && plan_.registers.atomic_op != AtomicOp::kNone) Combine(lane.result, bits);
  results_.emplace_back(lane.result, bits);
}

}  // namespace ascsim::trace
