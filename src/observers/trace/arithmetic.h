// The arithmetic that an instruction is about to do, worked out from its definition without changing memory.
#pragma once

#include <functional>
#include <vector>

#include "isa/definition.h"
#include "numerics/listener.h"

namespace ascsim::trace {

class ArithmeticPreview final : private isa::LaneVisitor, private num::RoundingListener {
 public:
  // `element` is what the operation helps to compute.
  using Visitor = std::function<void(const num::Operation& operation, const isa::Elements& element)>;

  void Run(const isa::Plan& plan, const Visitor& visitor);

 private:
  // Later lanes may read what earlier ones wrote, so the lanes write to a copy of their destination.
  struct Copy {
    ByteRange range;
    std::vector<uint8_t> bytes;
  };

  void CopyDestinations();
  bool Redirect(isa::Elements& element) const;
  void WriteGroup();
  void Combine(const isa::Elements& element, uint64_t bits);
  void PreviewAtomicMove(const isa::Access& dst, const isa::Access& src);

  void Visit(const isa::Lane& lane) override;
  void See(const num::Operation& operation) override { (*visitor_)(operation, element_); }

  isa::Plan plan_;
  const Visitor* visitor_ = nullptr;
  isa::Elements element_{};
  std::array<Copy, kSpaceCount> copies_;
  uint64_t group_ = 0;
  std::vector<uint64_t> values_;
  std::vector<std::pair<isa::Elements, uint64_t>> results_;
};

}  // namespace ascsim::trace
