#include "observers/timing/gm_path.h"

#include "base/align.h"

namespace ascsim::timing {
namespace {

double BytesPerCycle(const chips::CostValues& costs, Cost rate) { return costs[rate] * 1e6 / costs[Cost::kClock]; }

}  // namespace

GmPath::GmPath(const Request& request, L2Cache& cache, Outcome& outcome)
    : costs_(request.costs),
      change_(request.change),
      cache_(cache),
      outcome_(outcome),
      l2_(BytesPerCycle(costs_, Cost::kL2Rate), 0),
      hbm_(BytesPerCycle(costs_, Cost::kHbmRate), costs_[Cost::kHbmDepth] * 1024) {}

void GmPath::Count(const Step& step, const Traffic& traffic) {
  LineTimes& line = outcome_.lines[step.line];
  line.bytes += step.BytesMoved();
  line.rows += uint64_t{step.runs[0]} * step.runs[1];
  line.requests += traffic.requests;
  line.extra_lines += traffic.extra_lines;
  line.evicted_misses += traffic.evicted_misses;
  (step.Has(Step::kWrites) ? outcome_.written_bytes : outcome_.read_bytes) += step.BytesMoved();
  if (step.Has(Step::kWrites) || step.Has(Step::kBypassesL2) || step.id == Step::kAlwaysInL2) return;
  outcome_.allocations[step.id].read_requests += traffic.requests;
  outcome_.allocations[step.id].read_misses += traffic.misses;
}

Traffic GmPath::Changed(const Step& step, Traffic traffic) const {
  if (change_.keeps_lines_in_l2) traffic.misses -= std::min(traffic.misses, traffic.evicted_misses);
  if (change_.aligns_rows) {
    traffic.requests -= traffic.extra_lines;
    traffic.refetches = 0;
  }
  if (change_.fills_requests && step.bytes < kLineBytes && !step.Has(Step::kOnElements)) {
    traffic.requests = DivideUp(step.BytesMoved(), kLineBytes);
    traffic.refetches = 0;
  }
  return traffic;
}

double GmPath::CyclesAlone(const Step& step, double bytes, double missed_share) const {
  if (step.Has(Step::kWrites))
    return bytes / costs_[step.pipe == Pipe::kFixpipe ? Cost::kFixpipeWrite : Cost::kUbWrite];
  const bool into_l1 = step.Has(Step::kIntoL1);
  return bytes * (missed_share / costs_[into_l1 ? Cost::kL1Miss : Cost::kUbMiss] +
                  (1 - missed_share) / costs_[into_l1 ? Cost::kL1Hit : Cost::kUbHit]);
}

std::pair<double, double> GmPath::Transfer(const Step& step, uint32_t core, double now, double own_share,
                                           double fixed_share) {
  const bool writes = step.Has(Step::kWrites);
  const bool bypasses =
      step.Has(Step::kBypassesL2) || (!writes && step.id < change_.bypassing.size() && change_.bypassing[step.id]);
  const Traffic touched = cache_.Touch(step, core, now, bypasses);
  Count(step, touched);
  const Traffic traffic = Changed(step, touched);

  const auto moved = static_cast<double>(step.BytesMoved());
  const auto requests = static_cast<double>(traffic.requests);
  const double requested = std::min(requests * kLineBytes, std::max(requests * costs_[Cost::kLeastRequest], moved));
  const double misses =
      static_cast<double>(traffic.misses) + costs_[Cost::kRefetch] * static_cast<double>(traffic.refetches);
  const double own = std::max(CyclesAlone(step, requested, std::min(misses / requests, 1.0)) * own_share,
                              costs_[step.head] * fixed_share);

  double missed = misses * kLineBytes;
  // Past L2, a short row takes only a part of its line.
  if (bypasses && step.bytes < kLineBytes)
    missed = static_cast<double>(traffic.misses) *
             std::max<double>(step.bytes, change_.fills_requests ? 0 : costs_[Cost::kLeastFetch]);
  const double written_back = traffic.write_backs * kLineBytes + (writes ? missed : 0);
  const double fetched = writes ? 0 : missed;
  // Lines that cores share come more slowly. L2 is bound by their bytes, or else by its requests.
  const double slowing = 1 + static_cast<double>(touched.shared) / static_cast<double>(touched.requests) *
                                 std::max(costs_[Cost::kL2Rate] / costs_[Cost::kL2SharedRate] - 1, 0.0);
  const double l2_load = std::max(requested, moved * slowing);
  const double hbm_load = fetched * (bypasses ? slowing : 1) + costs_[Cost::kWriteBack] * written_back;
  const double shared = std::max(l2_.Serve(now, l2_load), hbm_.Serve(now, hbm_load, fixed_share)) - now;
  outcome_.l2_bytes += requested;
  outcome_.l2_load += l2_load;
  outcome_.hbm_read_bytes += fetched;
  outcome_.hbm_written_bytes += written_back;

  const double latency = costs_[step.pipe == Pipe::kFixpipe ? Cost::kLoadLatency
                                : writes                    ? Cost::kWriteLatency
                                : missed > 0                ? Cost::kMissLatency
                                                            : Cost::kHitLatency];
  const double until_done = std::max(own, shared) + latency * fixed_share;
  // A pipe has requests under way for as long as one takes. The scalar pipe waits for each.
  return {step.pipe == Pipe::kScalar ? until_done : std::max(own, shared - latency), until_done};
}

std::pair<double, double> SharedCycles(const chips::CostValues& costs, const Outcome& outcome) {
  const double hbm_bytes = outcome.hbm_read_bytes + costs[Cost::kWriteBack] * outcome.hbm_written_bytes;
  return {hbm_bytes / BytesPerCycle(costs, Cost::kHbmRate), outcome.l2_load / BytesPerCycle(costs, Cost::kL2Rate)};
}

}  // namespace ascsim::timing
