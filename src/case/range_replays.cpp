#include "case/range_replays.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/align.h"
#include "base/fail.h"
#include "case/case_rules.h"
#include "diff/range_summary.h"
#include "machine/gm_allocation.h"
#include "observers/ranges/tracker.h"
#include "tensor/packed_ranges.h"
#include "tensor/parts.h"

namespace ascsim::golden {
namespace {

using ranges::End;
using ranges::Tag;

constexpr int kMostPatterns = 16;
constexpr int kFewestRandomPatterns = 3;
// The causes are kept for pieces of an output: as small as a granule, but no more than so many.
constexpr uint64_t kMostPieces = 4096;

// The first two patterns are opposites, and give different ends to neighbouring reads and to many that are further
// apart. The others are pseudo-random.
End EndInPattern(int pattern, uint64_t read) {
  if (pattern < 2) return std::popcount(read) % 2 == pattern ? End::kLow : End::kHigh;
  uint64_t mixed = (read * kMostPatterns + pattern) * 0x9E3779B97F4A7C15;
  mixed = (mixed ^ mixed >> 31) * 0xBF58476D1CE4E5B9;
  return mixed >> 63 == 0 ? End::kLow : End::kHigh;
}

class RangeReplays {
 public:
  explicit RangeReplays(BuiltCase& built) : built_(built), golden_(built.golden) {}

  void Run() {
    const auto always = [](End end) { return [end](uint64_t) { return end; }; };
    bool is_settled = Replay({always(End::kLow)}).has_value();
    if (reads_ > 0) is_settled &= Replay({always(End::kHigh)}).has_value();
    // The kernel may fault on a value that no device would give it.
    if (!is_settled && (reads_ == 0 || !Replay({always(End::kModel)}))) return;
    if (reads_ > 1) MixEnds();
    if (may_fuse_) Replay({.end_of_read = always(End::kModel), .fuses = true});
    if (HasTooWide()) Replay({.end_of_read = always(End::kModel), .finds_wide_lines = true});
    for (auto& [name, output] : outputs_) golden_.ranges[name] = Summarise(output);
  }

 private:
  struct Output {
    Tensor packed;
    uint64_t bytes = 0;
    uint64_t piece_bytes = 0;
    std::vector<Tag> pieces;
  };

  // Returns whether a range grew, or nothing if the launch did not come to its end.
  std::optional<bool> Replay(ranges::TrackerOptions options) {
    options.most_writes = ReplayAllowance(golden_.instructions);
    const auto tracker = std::make_shared<ranges::Tracker>(causes_, std::move(options));
    LaunchConfig config = built_.config;
    config.run.check = config.run.break_at_findings = false;
    config.run.observers = {tracker};
    const PlacedCase placed(golden_.setup, built_.kernel);
    const LaunchResult result = placed.Launch(config);
    if (result.cancelled) Fail("the run was cancelled");
    reads_ = std::max(reads_, tracker->ranged_reads());
    may_fuse_ |= tracker->may_fuse();
    if (!result.completed()) return std::nullopt;
    bool grew = false;
    for (const auto& [name, tensor] : golden_.outputs)
      grew |= Collect(PartsOf(tensor), tracker->MemoryOf(placed.Buffer(name).allocation()), outputs_[name]);
    return grew;
  }

  static bool Collect(const Tensor& tensor, ranges::RangeMemory& memory, Output& output) {
    constexpr uint64_t kChunk = 1 << 14;
    const DType type = tensor.dtype() == DType::kBool ? DType::kUint8 : tensor.dtype();
    const uintptr_t base = memory.range().begin;
    output.bytes = tensor.byte_size();
    output.piece_bytes = RoundUp(DivideUp(output.bytes + 1, kMostPieces), ranges::RangeMemory::kGranule);
    output.pieces.resize(DivideUp(output.bytes, output.piece_bytes));
    for (uint64_t i = 0; i < output.pieces.size(); ++i) {
      output.pieces[i] |=
          memory.Join({base + i * output.piece_bytes, base + std::min((i + 1) * output.piece_bytes, output.bytes)}) &
          ranges::kCauses;
    }
    RangePacker packer(tensor, output.packed);
    for (uint64_t first = 0, size = tensor.size(); first < size; first += kChunk) {
      const uint64_t count = std::min(kChunk, size - first);
      const ByteRange bytes = {base + ByteSize(type, first), base + ByteSize(type, first + count)};
      const Tag views = memory.Join(bytes) & ranges::kViews;
      if (views != 0) memory.Open(bytes);
      if ((views & ~ranges::ViewOf(type)) != 0) memory.ViewAs(bytes, type);
      packer.Add(memory.At(views != 0 ? End::kLow : End::kModel, bytes.begin),
                 memory.At(views != 0 ? End::kHigh : End::kModel, bytes.begin), count);
    }
    output.packed = packer.Finish();
    return packer.grew();
  }

  // An output that several reads pull in different directions goes further when some are low and others high.
  void MixEnds() {
    const auto grows = [&](int pattern) {
      return Replay({[=](uint64_t read) { return EndInPattern(pattern, read); }}).value_or(false);
    };
    if (!grows(0)) return;
    grows(1);
    bool has_many_corners = false;
    for (int pattern = 2; pattern < (has_many_corners ? kMostPatterns : 2 + kFewestRandomPatterns); ++pattern)
      has_many_corners |= grows(pattern);
    // The patterns only sample the corners.
    Stretch(has_many_corners ? 4 : 2);
  }

  void Stretch(double factor) {
    for (auto& [name, output] : outputs_) {
      const Tensor tensor = PartsOf(golden_.outputs.at(name));
      const DType type = tensor.dtype();
      auto [low, high] = UnpackRanges(tensor, {output.packed});
      for (uint64_t i = 0, size = tensor.size(); i < size; ++i) {
        if (low.Bits(i) == high.Bits(i) || type == DType::kBool) continue;
        const double value = num::ToDouble(type, tensor.Bits(i));
        const double reach =
            factor * std::max(value - num::ToDouble(type, low.Bits(i)), num::ToDouble(type, high.Bits(i)) - value);
        if (!std::isfinite(reach)) continue;
        low.SetBits(i, num::FromDouble(type, value - reach));
        high.SetBits(i, num::FromDouble(type, value + reach));
      }
      RangePacker packer(tensor, output.packed);
      packer.Add(low.data(), high.data(), tensor.size());
      output.packed = packer.Finish();
    }
  }

  bool HasTooWide() const {
    return std::ranges::any_of(golden_.setup.outputs, [&](const CaseOutput& output) {
      const Tensor tensor = PartsOf(golden_.outputs.at(output.name));
      return diff::HasTooWide(tensor, outputs_.at(output.name).packed, {tensor, PaddingOf(output, golden_), {}});
    });
  }

  // What the case assumes outside any instruction has no bound, and may reach anything.
  std::vector<RangeCause> CausesEverywhere() const {
    const std::vector<RangeCause> seen = causes_.Of(ranges::kCauses);
    std::vector<RangeCause> causes;
    for (const auto& [behaviour, label] : golden_.evidence) {
      if (label == Evidence::kAssumed && std::ranges::count(seen, behaviour, &RangeCause::behaviour) == 0)
        causes.push_back({.behaviour = behaviour});
    }
    return causes;
  }

  OutputRanges Summarise(Output& output) const {
    OutputRanges result{std::move(output.packed)};
    const std::vector<RangeCause> everywhere = CausesEverywhere();
    std::map<Tag, std::vector<uint32_t>> indices;
    for (uint64_t i = 0; i < output.pieces.size(); ++i) {
      const auto [known, is_new] = indices.try_emplace(output.pieces[i]);
      if (is_new) {
        std::vector<RangeCause> causes = causes_.Of(known->first);
        causes.insert(causes.end(), everywhere.begin(), everywhere.end());
        for (const RangeCause& cause : causes) {
          known->second.push_back(std::ranges::find(result.causes, cause) - result.causes.begin());
          if (known->second.back() == result.causes.size()) result.causes.push_back(cause);
        }
      }
      if (known->second.empty()) continue;
      const ByteRange bytes = {i * output.piece_bytes, std::min((i + 1) * output.piece_bytes, output.bytes)};
      ReachedBytes* last = result.reached.empty() ? nullptr : &result.reached.back();
      if (last != nullptr && last->bytes.end == bytes.begin && last->causes == known->second) {
        last->bytes.end = bytes.end;
      } else {
        result.reached.push_back({bytes, known->second});
      }
    }
    return result;
  }

  BuiltCase& built_;
  GoldenCase& golden_;
  ranges::Causes causes_;
  std::map<std::string, Output> outputs_;
  uint64_t reads_ = 0;  // The most values with a range that the kernel's own C++ read in one replay.
  bool may_fuse_ = false;
};

}  // namespace

void AddRanges(BuiltCase& built) {
  const auto is_assumed = [](const auto& behaviour) { return behaviour.second == Evidence::kAssumed; };
  if (std::ranges::any_of(built.golden.evidence, is_assumed)) RangeReplays(built).Run();
}

}  // namespace ascsim::golden
