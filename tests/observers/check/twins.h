// Faulty kernels with corrected twins.
#pragma once

#include <atomic>

#include "support/kernel.h"

namespace ascsim::test {

// The lines that a finding must point at: with its own line, and with a note.
inline std::atomic<uint32_t> blamed_line;
inline std::atomic<uint32_t> noted_line;

#define BLAMED(...) (::ascsim::test::blamed_line = __LINE__, __VA_ARGS__)
#define NOTED(...) (::ascsim::test::noted_line = __LINE__, __VA_ARGS__)

inline constexpr Severity kError = Severity::kError;
inline constexpr Severity kWarning = Severity::kWarning;

using Diagnostics = std::vector<Diagnostic>;

// `run(false)` gives just this finding, at the marked lines, and `run(true)` gives none. `text` is part of the report.
inline void ExpectOnlyWhenFaulty(Code code, Severity severity, const std::string& text,
                                 const std::function<LaunchResult(bool fixed)>& run) {
  EXPECT_THAT(run(true).diagnostics, ::testing::IsEmpty());
  blamed_line = noted_line = 0;
  const Diagnostics found = run(false).diagnostics;
  ASSERT_THAT(found, ::testing::ElementsAre(HasCode(code)));
  SCOPED_TRACE(Format(found));
  EXPECT_EQ(found[0].severity, severity);
  EXPECT_EQ(found[0].where.line, blamed_line);
  EXPECT_THAT(Format(found), ::testing::HasSubstr(text));
  if (noted_line != 0) {
    EXPECT_THAT(Format(found), ::testing::HasSubstr(":" + std::to_string(noted_line) + ": note: "));
  }
}

inline void ExpectOnlyWhenFaulty(Code code, Severity severity, const std::string& text, const LaunchConfig& config,
                                 const std::function<void(bool fixed)>& kernel) {
  ExpectOnlyWhenFaulty(code, severity, text, [&](bool fixed) { return Launch(config, [&] { kernel(fixed); }); });
}

inline LaunchConfig ByHand(LaunchConfig config = Blocks(1)) {
  config.auto_sync = false;
  return config;
}

template <AscendC::HardEvent kEvent>
void Sync(ASCSIM_SITE) {
  AscendC::SetFlag<kEvent>(0, site);
  AscendC::WaitFlag<kEvent>(0, site);
}

}  // namespace ascsim::test
