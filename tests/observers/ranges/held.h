// Runs a kernel of the test itself with ranges, and then on the stand-in devices.
#pragma once

#include "machine/gm_allocation.h"
#include "observers/ranges/tracker.h"
#include "support/kernel.h"
#include "support/stand_in.h"

namespace ascsim::test {

struct Held {
  std::vector<num::Interval> ranges;
  uint64_t different = 0;  // Results of the stand-ins that are not the model's.
  uint64_t narrow = 0;     // Those of them whose range is not whole.
  std::string first_outside;
  size_t its_position = 0;
};

template <typename T>
Held RunWithRanges(LaunchConfig config, const std::vector<T>& initial, const std::function<void(const Gm<T>&)>& kernel,
                   uint64_t seed = 0) {
  constexpr DType kType = kDTypeOf<T>;
  config.run.check = false;
  config.run.threads = 1;
  const auto run = [&](const Gm<T>& results, std::shared_ptr<Observer> observer) {
    config.run.observers = {std::move(observer)};
    EXPECT_THAT(Launch(config, [&] { kernel(results); }).diagnostics, testing::IsEmpty());
    return Bits(results.values());
  };
  ranges::Causes causes;
  const auto tracker =
      std::make_shared<ranges::Tracker>(causes, ranges::TrackerOptions{[](uint64_t) { return ranges::End::kModel; }});
  const Gm<T> modelled(initial);
  const std::vector<uint64_t> model = run(modelled, tracker);
  ranges::RangeMemory& memory = tracker->MemoryOf(modelled.buffer().allocation());
  const ByteRange bytes = modelled.buffer().allocation().range();
  memory.Open(bytes);
  memory.ViewAs(bytes, kType);
  Held held;
  for (size_t i = 0; i < model.size(); ++i) {
    held.ranges.push_back({num::LoadElement(kType, memory.At(ranges::End::kLow, bytes.begin), i),
                           num::LoadElement(kType, memory.At(ranges::End::kHigh, bytes.begin), i)});
  }
  for (const Bias bias : kBiases) {
    const std::vector<uint64_t> device = run(Gm<T>(initial), MakeStandIn(bias, seed));
    for (size_t i = 0; i < device.size() && held.first_outside.empty(); ++i) {
      const auto [low, high] = held.ranges[i];
      const bool is_whole = held.ranges[i] == num::WholeInterval(kType);
      const auto holds = [&, low = low, high = high](uint64_t bits) {
        if (IsNan(kType, bits)) return is_whole || IsNan(kType, low);
        return num::PlaceOf(kType, low) <= num::PlaceOf(kType, bits) &&
               num::PlaceOf(kType, bits) <= num::PlaceOf(kType, high);
      };
      held.different += device[i] != model[i] ? 1 : 0;
      held.narrow += device[i] != model[i] && !is_whole ? 1 : 0;
      if (holds(device[i]) && holds(model[i])) continue;
      held.first_outside =
          fmt::format("{:X}, or the model's {:X}, is not from {:X} to {:X}", device[i], model[i], low, high);
      held.its_position = i;
    }
  }
  return held;
}

}  // namespace ascsim::test
