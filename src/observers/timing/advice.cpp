// Each piece of advice is a change to the recorded steps, and its gain comes from replaying them so changed. A change
// is tried only if what it removes is a fair part of the time.
#include "observers/timing/advice.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "ascsim/kernel/instruction.h"
#include "base/fail.h"
#include "base/text.h"

namespace ascsim::timing {
namespace {

// Less is within what a small shift in the cores' order does.
constexpr double kLeastGain = 0.02;
// From this size on, a copy's fixed costs hardly matter.
constexpr double kLongCopyBytes = 32 << 10;

class Adviser {
 public:
  Adviser(const Recording& recording, const Request& request, const Outcome& outcome)
      : recording_(recording), request_(request), outcome_(outcome), duration_(DurationOf(outcome.end)) {}

  std::vector<Advice> Advise() {
    TryCores();
    TryBuffers();
    TryBarriers();
    TryBanks();
    TryBursts();
    TryElements();
    TryL2();
    std::ranges::stable_sort(advice_, {}, &Advice::duration);
    return std::move(advice_);
  }

 private:
  double DurationOf(double end) const { return Microseconds(recording_, request_.costs, end); }
  double Rounds(size_t line) const {
    return static_cast<double>(outcome_.lines[line].count) / std::max(outcome_.lines[line].cores, 1U);
  }

  // The lines whose `cycles`, summed over the cores, are together a fair part of the time. The costliest comes first.
  template <typename Cycles>
  std::vector<uint32_t> LinesBy(Cycles&& cycles) const {
    std::vector<std::pair<double, uint32_t>> found;
    double sum = 0;
    for (uint32_t i = 1; i < recording_.lines.size(); ++i) {
      const double each = cycles(i, outcome_.lines[i]) / std::max(outcome_.lines[i].cores, 1U);
      if (each > 0) found.emplace_back(-each, i);
      sum += each;
    }
    const double waves =
        std::ceil(static_cast<double>(recording_.cores[0].identity.blocks) / recording_.resident_blocks);
    if (sum * waves < kLeastGain * outcome_.end) return {};
    std::ranges::sort(found, {}, [&](const auto& entry) {
      const SourceLine& where = recording_.lines[entry.second].where;
      return std::tie(entry.first, where.line, where.file);
    });
    std::vector<uint32_t> lines(found.size());
    std::ranges::transform(found, lines.begin(), &std::pair<double, uint32_t>::second);
    return lines;
  }

  void Offer(const char* code, std::string text, const std::vector<uint32_t>& lines, double end) {
    if (DurationOf(end) > (1 - kLeastGain) * duration_) return;
    Advice advice = {code, std::move(text), {}, DurationOf(end)};
    for (const uint32_t line : lines) {
      const Line& named = recording_.lines[line];
      for (const SourceLine& where : named.buffers.empty() ? std::vector{named.where} : named.buffers) {
        if (std::ranges::count(advice.lines, where) == 0) advice.lines.push_back(where);
      }
    }
    advice_.push_back(std::move(advice));
  }

  void Try(const char* code, std::string text, const std::vector<uint32_t>& lines, Change change) {
    if (lines.empty()) return;
    Offer(code, std::move(text), lines, Replay(recording_, {request_.costs, request_.warm, std::move(change)}).end);
  }

  // No recording says how the work would be shared out anew, so this one gain is worked out and not replayed.
  void TryCores() {
    const uint32_t blocks = recording_.cores[0].identity.blocks;
    const size_t of_a_block = recording_.CoresOfABlock();
    const double start = request_.costs[Cost::kCoreStart] * request_.costs[Cost::kClock];
    double work = 0;
    for (size_t first = 0; first < outcome_.cores.size(); first += of_a_block) {
      const std::span block(&outcome_.cores[first], of_a_block);
      work += std::ranges::max(block, {}, &CoreTimes::end).end - block[0].start - start;
    }
    // However little a core has to do, it goes through its lines once.
    double one_round = 0;
    for (size_t i = 1; i < outcome_.lines.size(); ++i)
      one_round += (outcome_.path[i].work + outcome_.path[i].issue) / std::max(Rounds(i), 1.0);
    const auto [hbm, l2] = SharedCycles(request_.costs, outcome_);
    const uint32_t resident = recording_.resident_blocks;
    const double end = start + std::max({work / resident, one_round, hbm, l2});
    if (blocks < resident) {
      Offer("idle-cores",
            fmt::format("The launch has {} of the {} blocks that the chip runs at once. Share the work among all.",
                        blocks, resident),
            {}, end);
    } else if (work / resident < (1 - 3 * kLeastGain) * (outcome_.end - start)) {
      Offer("idle-cores",
            fmt::format("Some cores end early and then idle. Share the work evenly among {} blocks.", resident), {},
            end);
    }
    if (recording_.cores[0].identity.kernel_type != KernelType::kMix1To1) return;
    Offer("idle-cores",
          "Each block uses one of its two vector cores. Share the vector work between both, with __mix__(1, 2).", {},
          Replay(recording_, {request_.costs, request_.warm, {.doubles_vector_cores = true}}).end);
  }

  void TryBuffers() {
    const auto lines = LinesBy([](uint32_t, const LineTimes& line) { return line.reuse_wait; });
    Try("double-buffer",
        "Each round waits for the buffer that the last one used. Add a buffer, and halve the tile if there is no room.",
        lines, {.adds_buffers = true});
  }

  void TryBarriers() {
    // A line that does something else too is a library call, whose barriers are not the user's to remove.
    std::map<std::pair<std::string_view, uint32_t>, bool> has_other_calls;
    for (size_t i = 0; i < recording_.lines.size(); ++i) {
      const SourceLine& where = recording_.lines[i].where;
      has_other_calls[{where.file, where.line}] |= !recording_.lines[i].is_barrier;
    }
    const auto lines = LinesBy([&](uint32_t i, const LineTimes& times) {
      const Line& line = recording_.lines[i];
      const bool is_needless =
          line.is_barrier && !line.orders_something && !has_other_calls[{line.where.file, line.where.line}];
      return is_needless ? times.barrier_wait : 0;
    });
    Change change = {.dropped_barriers = std::vector<bool>(recording_.lines.size())};
    for (const uint32_t line : lines) change.dropped_barriers[line] = true;
    Try("needless-barrier",
        "With these inputs, the barrier orders nothing that the events do not. Remove it, and run the checks again.",
        lines, std::move(change));
  }

  void TryBanks() {
    const chips::Banks& banks = chips::CostsOf(recording_.soc).banks;
    Try("bank-conflict",
        fmt::format("Blocks of one repeat lie in the same bank group of UB, which comes round every {} bytes. Move an "
                    "operand by {} bytes, or make a block stride odd.",
                    banks.groups * kBlockBytes, kRepeatBytes),
        LinesBy([](uint32_t, const LineTimes& line) { return line.stall; }), {.drops_bank_conflicts = true});
  }

  void TryBursts() {
    Change change = {.fills_requests = true, .fixed_shares = std::vector<float>(recording_.lines.size(), 1)};
    const auto lines = LinesBy([&](uint32_t i, const LineTimes& line) {
      if (line.bytes == 0 || line.is_on_elements) return 0.0;
      const auto bytes = static_cast<double>(line.bytes);
      const double share = std::clamp(bytes / static_cast<double>(line.count) / kLongCopyBytes, 1 / Rounds(i), 1.0);
      const bool has_short_rows = static_cast<double>((line.requests - line.extra_lines) * kLineBytes) >= 1.5 * bytes;
      if (share <= 0.5) change.fixed_shares[i] = static_cast<float>(share);
      return share <= 0.5 || has_short_rows ? line.busy : 0;
    });
    if (!lines.empty()) {
      // What runs as often as such a copy is in its loop, and gets its larger tile too. Within a tenth allows for ends.
      for (uint32_t i = 1; i < recording_.lines.size(); ++i) {
        const auto copy =
            std::ranges::find_if(lines, [&](uint32_t line) { return std::abs(Rounds(i) / Rounds(line) - 1) < 0.1; });
        if (outcome_.lines[i].bytes == 0 && copy != lines.end() && !outcome_.lines[i].is_on_elements)
          change.fixed_shares[i] = change.fixed_shares[*copy];
      }
      const LineTimes& first = outcome_.lines[lines[0]];
      Try("short-bursts",
          fmt::format("A copy moves {} bytes, in rows of {}. {}Copy about {} KiB at a time.", first.bytes / first.count,
                      first.bytes / first.rows,
                      first.bytes / first.rows < kLineBytes
                          ? fmt::format("Make rows at least {} bytes long. ", kLineBytes)
                          : "",
                      kLongCopyBytes / 1024),
          lines, std::move(change));
    }
    Try("unaligned-bursts",
        fmt::format(
            "Rows in GM start within a line of {0} bytes, and so touch one line more. Start them at multiples of {0}.",
            kLineBytes),
        LinesBy([](uint32_t, const LineTimes& line) {
          return line.busy * static_cast<double>(line.extra_lines) /
                 static_cast<double>(std::max<uint64_t>(line.requests, 1));
        }),
        {.aligns_rows = true});
  }

  void TryElements() {
    constexpr double kLoop = 64;
    Try("scalar-loop", "The scalar pipe works through elements one by one. Use vector calls and copies.",
        LinesBy([&](uint32_t i, const LineTimes& line) {
          return line.is_on_elements && Rounds(i) >= kLoop ? line.issue + line.busy : 0;
        }),
        {.vectorizes = true});
  }

  void TryL2() {
    Try("l2-reuse",
        fmt::format("Bytes leave L2 before they are read again. Work through the data in parts that fit its {} MiB.",
                    request_.costs[Cost::kL2Size]),
        LinesBy([](uint32_t, const LineTimes& line) {
          return line.busy * static_cast<double>(line.evicted_misses) /
                 static_cast<double>(std::max<uint64_t>(line.requests, 1));
        }),
        {.keeps_lines_in_l2 = true});

    if (outcome_.hbm_written_bytes == 0) return;
    Change change = {.bypassing = std::vector<bool>(recording_.allocations.size())};
    std::vector<std::string> names;
    for (size_t i = 0; i < recording_.allocations.size(); ++i) {
      const AllocationTimes& reads = outcome_.allocations[i];
      change.bypassing[i] = reads.read_requests > 0 && reads.read_misses == reads.read_requests;
      if (change.bypassing[i]) names.push_back(recording_.allocations[i].first);
    }
    if (names.empty()) return;
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    Offer("l2-bypass",
          fmt::format(
              "Data that is read only once pushes results out of L2: {}. Give it SetL2CacheHint(CACHE_MODE_DISABLE).",
              ListNames(names)),
          {}, Replay(recording_, {request_.costs, request_.warm, std::move(change)}).end);
  }

  const Recording& recording_;
  const Request& request_;
  const Outcome& outcome_;
  const double duration_;
  std::vector<Advice> advice_;
};

}  // namespace

std::vector<Advice> Advise(const Recording& recording, const Request& request, const Outcome& outcome) {
  return Adviser(recording, request, outcome).Advise();
}

}  // namespace ascsim::timing
