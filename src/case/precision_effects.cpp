#include "case/precision_effects.h"

#include <algorithm>

#include "base/fail.h"
#include "case/case_rules.h"
#include "case/placed_case.h"
#include "diff/mean_change.h"
#include "observers/trace/error_doubler.h"
#include "tensor/parts.h"

namespace ascsim::golden {

void RankByEffect(PrecisionProfile& profile, const Case& setup, const GoldenCase& ran, const CaseOptions& options) {
  const BuiltCase built = BuildCase(setup, options);
  LaunchConfig config = built.config;
  config.run.threads = 1;
  config.run.check = config.run.break_at_findings = false;
  std::map<std::string, diff::ChangeMeter> meters;
  for (const CaseOutput& output : ran.setup.outputs) {
    const Tensor tensor = PartsOf(ran.outputs.at(output.name));
    const auto undefined = ran.undefined.find(output.name);
    meters.try_emplace(output.name, tensor,
                       diff::Coverage(tensor, PaddingOf(output, ran),
                                      undefined != ran.undefined.end() ? undefined->second : std::vector<ByteRange>()));
  }
  for (LinePrecision& line : profile.lines) {
    line.effect = 0;
    if (!line.is_lossy()) continue;
    config.run.observers = {trace::MakeErrorDoubler(line, ReplayAllowance(ran.instructions))};
    PlacedCase placed(built.golden.setup, built.kernel);
    const LaunchResult result = placed.Launch(config);
    if (result.cancelled) Fail("the run was cancelled");
    if (!result.completed()) {
      line.effect.reset();
      continue;
    }
    for (const auto& [name, tensor] : placed.TakeOutputs())
      line.effect = std::max(*line.effect, meters.at(name).MeanUlps(PartsOf(tensor)));
  }
  // Taking one infinity back may only bring another, so such an effect can stay hidden.
  const bool has_non_finite =
      std::ranges::any_of(meters, [](const auto& meter) { return meter.second.HasNonFinite(); });
  std::ranges::stable_sort(profile.lines, std::greater(), [&](const LinePrecision& line) {
    return std::pair(has_non_finite && line.count(Loss::kNan) + line.count(Loss::kInfinite) > 0,
                     line.effect.value_or(0));
  });
  profile.has_effects = true;
}

}  // namespace ascsim::golden
