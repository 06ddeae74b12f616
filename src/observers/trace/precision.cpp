// The precision profile, and the trap.
#include "ascsim/precision.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <tuple>

#include "base/text.h"
#include "machine/core.h"
#include "numerics/measure.h"
#include "observers/trace/arithmetic.h"
#include "observers/trace/loss.h"
#include "observers/trace/product_losses.h"
#include "observers/trace/words.h"

namespace ascsim {
namespace trace {
namespace {

void AddResult(LinePrecision& line, const num::Operation& operation, const Assessment& found) {
  ++line.results;
  line.most_cancelled_bits = std::max(line.most_cancelled_bits, found.cancelled_bits);
  if (found.losses.empty()) return;
  for (size_t i = 0; i < kLossCount; ++i) line.counts[i] += found.losses.Has(static_cast<Loss>(i)) ? 1 : 0;
  if (!found.error || *found.error == 0) return;
  line.worst_ulps = std::max(line.worst_ulps, std::abs(InUlps(operation.result, *found.error)));
  if (!found.losses.Has(Loss::kRounded)) return;
  const double result = num::ToDouble(operation.result.type, operation.result.bits);
  line.total_relative_error += std::abs(*found.error) / std::max(std::abs(result), std::abs(result - *found.error));
}

LinePrecision LineOfProduct(const ProductLosses& product) {
  const num::SumLosses& losses = product.losses;
  LinePrecision line = {.type = DType::kFloat32,
                        .results = product.sums,
                        .worst_ulps = losses.worst_ulps,
                        .total_relative_error = losses.total_relative_error,
                        .most_cancelled_bits = losses.most_cancelled_bits};
  line.counts[static_cast<size_t>(Loss::kRounded)] = losses.rounded;
  line.counts[static_cast<size_t>(Loss::kAbsorbed)] = losses.absorbed;
  line.counts[static_cast<size_t>(Loss::kCancelled)] = losses.cancelled;
  return line;
}

void AddLine(LinePrecision& total, const LinePrecision& part) {
  total.results += part.results;
  for (size_t i = 0; i < kLossCount; ++i) total.counts[i] += part.counts[i];
  total.worst_ulps = std::max(total.worst_ulps, part.worst_ulps);
  total.total_relative_error += part.total_relative_error;
  total.most_cancelled_bits = std::max(total.most_cancelled_bits, part.most_cancelled_bits);
}

// Values that were destroyed, then clamped, then terms that were lost, then plain rounding. A lost term weighs as much
// as the type's precision lets it be.
std::tuple<uint64_t, uint64_t, double, double> Badness(const LinePrecision& line) {
  const uint64_t lost = line.count(Loss::kAbsorbed) + line.count(Loss::kCancelled) + line.count(Loss::kFlushed);
  return {line.count(Loss::kNan) + std::max(line.count(Loss::kInfinite), line.count(Loss::kOverflowed)),
          line.count(Loss::kSaturated), static_cast<double>(lost) * UlpAt(line.type, 1), line.total_relative_error};
}

class ProfilingObserver final : public Observer {
 public:
  std::unique_ptr<CoreObserver> Watch(Core& core) override {
    return std::make_unique<Watcher>(*this, core.run_options().fast_paths);
  }

  PrecisionProfile Profile() {
    const std::lock_guard lock(mutex_);
    PrecisionProfile profile;
    for (const auto& [key, line] : lines_) profile.lines.push_back(line);
    std::ranges::stable_sort(profile.lines, std::greater(), Badness);
    return profile;
  }

 private:
  class Watcher final : public CoreObserver {
   public:
    Watcher(ProfilingObserver& owner, bool fast_paths) : owner_(owner), fast_paths_(fast_paths) {}

    void Before(const isa::Plan& plan) override {
      if (const auto product = fast_paths_ ? PreviewProduct(plan) : std::nullopt) {
        if (product->sums > 0) owner_.Add(plan, LineOfProduct(*product));
        return;
      }
      by_type_.clear();
      preview_.Run(plan, [&](const num::Operation& operation, const isa::Elements&) {
        auto line = std::ranges::find(by_type_, operation.result.type, &LinePrecision::type);
        if (line == by_type_.end()) line = by_type_.insert(line, {.type = operation.result.type});
        AddResult(*line, operation, Assess(operation, plan.scalar));
      });
      for (const LinePrecision& part : by_type_) owner_.Add(plan, part);
    }

   private:
    ProfilingObserver& owner_;
    const bool fast_paths_;
    ArithmeticPreview preview_;
    std::vector<LinePrecision> by_type_;
  };

  void Add(const isa::Plan& plan, const LinePrecision& part) {
    const LinePrecision empty = {LineOf(plan.instruction->site), std::string(plan.name()), part.type};
    const std::lock_guard lock(mutex_);
    AddLine(lines_.try_emplace({empty.where.file, empty.where.line, empty.instruction, part.type}, empty).first->second,
            part);
  }

  std::mutex mutex_;
  std::map<std::tuple<std::string, uint32_t, std::string, DType>, LinePrecision> lines_;
};

class TrapWatcher final : public CoreObserver {
 public:
  explicit TrapWatcher(LossSet losses) : losses_(losses) {}

  void Before(const isa::Plan& plan) override {
    preview_.Run(plan, [&](const num::Operation& operation, const isa::Elements& element) {
      const Assessment found = Assess(operation, plan.scalar);
      if (!found.losses.Meets(losses_)) return;
      isa::Refuse(Code::kTrap, "{} at element {} of the destination of {}: {}", fmt::join(found.losses.Names(), ", "),
                  IndexInOperand(plan, element), plan.name(), Describe(Summarise(operation, found)));
    });
  }

 private:
  static int64_t IndexInOperand(const isa::Plan& plan, const isa::Elements& element) {
    const auto holder = std::ranges::find_if(plan.accesses, [&](const isa::Access& access) {
      return access.kind != isa::AccessKind::kRead &&
             isa::Contains(access.extent, {element.position / 8, element.position / 8 + 1});
    });
    if (holder == plan.accesses.end()) return 0;
    return static_cast<int64_t>(element.position - holder->operand->address * 8) / element.width;
  }

  const LossSet losses_;
  ArithmeticPreview preview_;
};

class TrapObserver final : public Observer {
 public:
  explicit TrapObserver(LossSet losses) : losses_(losses) {}
  std::unique_ptr<CoreObserver> Watch(Core& /*core*/) override { return std::make_unique<TrapWatcher>(losses_); }

 private:
  const LossSet losses_;
};

std::vector<std::string> ProfileRow(const LinePrecision& line, bool with_effect) {
  std::vector<std::string> row = {ShortLine(line.where), fmt::format("{} {}", line.instruction, KernelName(line.type)),
                                  std::to_string(line.results)};
  if (with_effect)
    row.insert(row.begin() + 2, !line.effect ? "?" : *line.effect == 0 ? "." : fmt::format("{:.3g}", *line.effect));
  for (const uint64_t count : line.counts) row.push_back(count == 0 ? "." : std::to_string(count));
  row.push_back(line.worst_ulps == 0 ? "." : fmt::format("{:.3g}", line.worst_ulps));
  row.push_back(line.most_cancelled_bits == 0 ? "." : std::to_string(line.most_cancelled_bits));
  return row;
}

// The first two columns are words, and the rest numbers.
std::string AlignRows(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += fmt::format("{:<{}}  {:<{}}", row[0], widths[0], row[1], widths[1]);
    for (size_t i = 2; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

}  // namespace
}  // namespace trace

PrecisionProfiler::PrecisionProfiler() : observer_(std::make_shared<trace::ProfilingObserver>()) {}

PrecisionProfile PrecisionProfiler::Profile() const {
  return static_cast<trace::ProfilingObserver&>(*observer_).Profile();
}

std::shared_ptr<Observer> MakeTrap(LossSet losses) { return std::make_shared<trace::TrapObserver>(losses); }

std::string Format(const PrecisionProfile& profile, size_t most_lines) {
  std::vector<std::vector<std::string>> rows = {{"line", "instruction", "results"}};
  if (profile.has_effects) rows[0].insert(rows[0].begin() + 2, "effect");
  for (size_t i = 0; i < kLossCount; ++i) rows[0].emplace_back(Name(static_cast<Loss>(i)));
  rows[0].insert(rows[0].end(), {"worst ULP", "bits cancelled"});
  uint64_t results = 0;
  size_t lossy = 0;
  for (const LinePrecision& line : profile.lines) {
    results += line.results;
    if (line.is_lossy() && ++lossy <= most_lines) rows.push_back(trace::ProfileRow(line, profile.has_effects));
  }
  if (lossy == 0) return fmt::format("nothing was lost in {}\n", trace::Counted(results, "result"));
  std::string text = trace::AlignRows(rows);
  if (lossy > most_lines) text += fmt::format("and {} that lost less\n", trace::Counted(lossy - most_lines, "line"));
  return text;
}

}  // namespace ascsim
