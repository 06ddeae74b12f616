#include "host/falsifier.h"

#include <algorithm>

#include "host/program.h"

namespace ascsim::program {

Falsifier::Falsifier(RunOptions& options) {
  if (!Settings::FromEnvironment().Is("falsify")) return;
  footprint_ = std::make_shared<LaunchFootprint>();
  options.observers.push_back(footprint_);
}

void Falsifier::Apply() {
  // In each floating-point type these give a large finite number. Many comparisons would let a NaN pass.
  constexpr uint8_t kWrong = 0x5A;
  constexpr uint8_t kAlsoWrong = 0xD9;
  if (!footprint_) return;
  std::vector<ByteRange> written;
  for (const MemoryUse& use : footprint_->Take()) {
    if (use.kind != isa::AccessKind::kRead) written.push_back({use.bytes.begin, use.bytes.end});
  }
  std::ranges::sort(written, {}, &ByteRange::begin);
  uint64_t done = 0;
  for (const ByteRange range : written) {
    const std::optional<GlobalBuffer> buffer = FindAllocation(reinterpret_cast<const void*>(range.begin));
    if (!buffer) continue;
    const auto base = reinterpret_cast<uintptr_t>(buffer->data());
    for (done = std::max(done, range.begin); done < std::min(range.end, base + buffer->size()); ++done) {
      uint8_t& byte = buffer->data()[done - base];
      byte = byte == kWrong ? kAlsoWrong : kWrong;
    }
  }
}

}  // namespace ascsim::program
