// Looking at what a call leaves behind. The expected values in these tests were seen with the vendor's own headers.
#pragma once

#include "library/high_level/testing.h"

namespace ascsim::test {

// The low word of the mask register before the call, and after one that resets it.
inline constexpr uint64_t kMaskBefore = 0x1357;
inline constexpr uint64_t kEveryLane = ~uint64_t{0};

// The lanes that a call with isSetMask = false would write next.
inline uint64_t MaskAfter(const std::function<void()>& call) {
  const std::vector<int32_t> lanes = Evaluate<int32_t>(64, [&](const AscendC::LocalTensor<int32_t>& probe) {
    AscendC::Duplicate(probe, 0, 64);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::SetVectorMask<int32_t>(0, kMaskBefore);
    call();
    AscendC::Duplicate<int32_t, false>(probe, 1, AscendC::MASK_PLACEHOLDER, 1, 1, 8);
  });
  uint64_t mask = 0;
  for (size_t lane = 0; lane < lanes.size(); ++lane) mask |= static_cast<uint64_t>(lanes[lane]) << lane;
  return mask;
}

template <typename T>
AscendC::LocalTensor<T> AllOfValue(size_t count, double value) {
  return In(std::vector<T>(count, static_cast<T>(value)));
}

// `kernel` takes whether to be faulty. The faulty one has one error, and its twin has no finding.
inline void ExpectOnlyIfFaulty(Code code, const char* text, const std::function<void(bool)>& kernel) {
  using testing::Field;
  EXPECT_THAT(FindingsOf([&] { kernel(true); }),
              testing::ElementsAre(testing::AllOf(HasCode(code), Field(&Diagnostic::severity, Severity::kError),
                                                  Field(&Diagnostic::text, testing::HasSubstr(text)))));
  EXPECT_THAT(FindingsOf([&] { kernel(false); }), testing::IsEmpty()) << text;
}

}  // namespace ascsim::test
