#include <fmt/format.h>

#include "ascsim/dtype.h"
#include "library/a950/cases.h"

namespace ascsim::test {

void AddSortCases(Cases& cases) {
  ForEachType<half, float>([&]<typename T>(T) {
    for (const int32_t repeats : {1, 2, 5, 7, 16, 21, 70}) {
      const uint32_t count = 32 * repeats;
      const uint32_t length = count * 8 / sizeof(T);
      for (const bool is_full : {false, true}) {
        cases.push_back(
            {"Sort", kDTypeOf<T>, fmt::format("{}: {}", is_full ? "full" : "runs", repeats), [=](Trial& trial) {
               const auto dst = trial.Result<T>(length);
               const auto scores = trial.Source<T>(count);
               const auto indices = trial.Source<uint32_t>(count);
               auto tmp = Ub<T>(length);
               if (is_full) return AscendC::Sort<T, true>(dst, scores, indices, tmp, repeats);
               AscendC::Sort<T, false>(dst, scores, indices, tmp, repeats);
             }});
      }
      cases.push_back({"Extract", kDTypeOf<T>, fmt::format(": {}", repeats), [=](Trial& trial) {
                         const auto scores = trial.Result<T>(count);
                         const auto indices = trial.Result<uint32_t>(count);
                         AscendC::Extract(scores, indices, trial.Source<T>(length), repeats);
                       }});
    }
  });
}

}  // namespace ascsim::test
