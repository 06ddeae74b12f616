// With its other sources fixed, a lane's result rises or falls with each source on either side of zero. So it is least
// and greatest at corners of their intervals, or at zero, and the instruction's own loop is run there.
#include <cstring>

#include "isa/vector/flagged_cast.h"
#include "numerics/spans.h"
#include "observers/ranges/complex_lanes.h"
#include "observers/ranges/follow.h"
#include "observers/ranges/lane_batches.h"

namespace ascsim::ranges {
namespace {

// The chip with every function correctly rounded.
const Soc& CorrectlyRounding(const Soc& soc) {
  thread_local const auto kept =
      std::make_unique<Soc>();  // A library that is opened at run time has little static TLS.
  Soc& copy = *kept;
  if (copy.architecture != soc.architecture) copy = soc;
  NumericModel& model = copy.numerics = soc.numerics;
  model.half_exp = model.half_ln = model.half_sqrt = nullptr;
  model.float_div = model.float_exp = model.float_ln = model.float_sqrt = nullptr;
  return copy;
}

class LanewiseFollower {
 public:
  explicit LanewiseFollower(Step& step)
      : step_(step),
        vector_(step.plan().As<VectorInstruction>()),
        function_(step.plan().definition->function),
        sources_(step.plan().definition->shape.sources),
        type_(vector_.dst.type),
        lanes_(step),
        squares_(sources_ > 1 && isa::AreSameLanes(lanes_.grid(), vector_.src0, vector_.src1)),
        packed_(step.Moved([](const Place&) { return 0; })) {
    packed_.accesses.clear();
    if (IsBound(Bound::Kind::kFromCorrect)) packed_.soc = &CorrectlyRounding(*packed_.soc);
  }

  void Run() {
    while (lanes_.Next()) {
      Enclose();
      Order();
      FindInnerExtremes();
      if (step_.bound != nullptr) ApplyBound(*step_.bound);
      if (step_.bound == nullptr && function_ != nullptr) AllowForTable();
      if (IsFloat(type_)) {
        FindPoles();
        if ((step_.sources() & kMayBeWhole) != 0) KeepWholeSources();
      } else if (!IsFloat(vector_.src0.type) || !packed_.rules().clamp_casts || IsCastOfRegister()) {
        FindWraps();
      }
    }
    step_.result |= ViewOf(type_);
  }

 private:
  using Corner = std::array<const uint8_t*, 3>;

  bool IsBound(Bound::Kind kind) const { return step_.bound != nullptr && step_.bound->kind == kind; }

  bool HasCourse(num::Course course) const { return function_ != nullptr && function_->course == course; }

  bool IsCastOfRegister() const { return vector_.opcode == Opcode::kCast && (vector_.mode & kCastOfRegister) != 0; }

  void Evaluate(const Corner& corner, int8_t lean, uint8_t* results) {
    auto& call = Editable<VectorInstruction>(packed_);
    call.lanes = Lanes::Count(static_cast<int64_t>(lanes_.count));
    call.dst.address = reinterpret_cast<uintptr_t>(results);
    call.src0.address = reinterpret_cast<uintptr_t>(corner[0]);
    call.src1.address = reinterpret_cast<uintptr_t>(corner[1]);
    call.src2.address = reinterpret_cast<uintptr_t>(corner[2]);
    packed_.lean = lean;
    packed_.definition->run_fast(packed_);
  }

  // Leaves the ends unsettled.
  void Enclose() {
    const auto& [x, y, z] = lanes_.sources;
    const int8_t lean = IsBound(Bound::Kind::kIntermediate) ? 1 : 0;
    if (sources_ == 2 && function_ != nullptr && function_->sign_of_y != 0 && !squares_) {
      const bool adds = function_->sign_of_y > 0;
      Evaluate({x.low, adds ? y.low : y.high}, 0, lanes_.low);
      return Evaluate({x.high, adds ? y.high : y.low}, 0, lanes_.high);
    }
    const uint8_t* const firsts[] = {x.low, x.high, nearest_zero_};
    // An e8m0 has no sign, and neither has the NaN that an e4m3 overflows to.
    const bool drops_sign = type_ == DType::kFloat8E8m0 || type_ == DType::kFloat8E4m3;
    const bool may_turn = x.is_ranged() && (squares_ || drops_sign || HasCourse(num::Course::kTurnsAtZero) ||
                                            (sources_ == 1 && function_ != nullptr));
    const bool turns = may_turn && num::NearestZeroSpan(vector_.src0.type, nearest_zero_, x.low, x.high, lanes_.count);
    int done = 0;
    const auto add = [&](const Corner& corner, int8_t direction) {
      Evaluate(corner, direction, done == 0 ? lanes_.low : done == 1 ? lanes_.high : spare_);
      if (done == 2) Order();
      if (done++ >= 2) num::ExtendSpan(type_, lanes_.low, lanes_.high, spare_, lanes_.count);
    };
    for (int i = 0; i < (turns ? 3 : x.is_ranged() ? 2 : 1); ++i) {
      for (int j = 0; j < (y.is_ranged() && !squares_ ? 2 : 1); ++j) {
        for (int k = 0; k < (z.is_ranged() ? 2 : 1); ++k) {
          const Corner corner = {firsts[i], squares_ ? firsts[i] : j == 0 ? y.low : y.high, k == 0 ? z.low : z.high};
          // A third source is added, so only the low end needs its own low one.
          if (lean == 0 || k == 0) add(corner, static_cast<int8_t>(-lean));
          if (lean != 0 && (k == 1 || !z.is_ranged())) add(corner, lean);
        }
      }
    }
    if (done == 1) std::memcpy(lanes_.high, lanes_.low, ByteSize(type_, lanes_.count));
  }

  void Order() {
    if (num::SettleSpan(type_, lanes_.low, lanes_.high, lanes_.count)) step_.result |= kMayBeWhole;
  }

  void ApplyBound(const Bound& bound) {
    const size_t count = lanes_.count;
    if (bound.kind == Bound::Kind::kSignOfZero)
      return num::EitherZeroSpan(type_, lanes_.low, lanes_.high, lanes_.sources[0].low, count);
    if (bound.kind != Bound::Kind::kFromModel && bound.kind != Bound::Kind::kFromCorrect) return;
    if (bound.absolute != 0) {
      const uint64_t amount = num::FromDouble(type_, bound.absolute);
      num::ApplyScalarSpan(num::BinaryOp::kSub, type_, lanes_.low, lanes_.low, amount, count, packed_.rules());
      num::ApplyScalarSpan(num::BinaryOp::kAdd, type_, lanes_.high, lanes_.high, amount, count, packed_.rules());
    }
    const uint8_t* operand = function_ != nullptr ? lanes_.sources[0].high : lanes_.low;
    if (bound.ulps != 0) num::WidenSpan(type_, lanes_.low, lanes_.high, operand, count, bound.ulps, bound.may_flush);
  }

  num::Interval SourceAt(int source, size_t lane) const {
    const DType type = isa::SourceOf(vector_, source).type;
    return {num::LoadElement(type, lanes_.sources[source].low, lane),
            num::LoadElement(type, lanes_.sources[source].high, lane)};
  }

  bool IsRanged(size_t lane) const {
    for (int i = 0; i < sources_; ++i) {
      if (!SourceAt(i, lane).is_point()) return true;
    }
    return false;
  }

  num::Interval ResultAt(size_t lane) const {
    return {num::LoadElement(type_, lanes_.low, lane), num::LoadElement(type_, lanes_.high, lane)};
  }

  void SetResult(size_t lane, num::Interval interval) {
    num::StoreElement(type_, lanes_.low, lane, interval.low);
    num::StoreElement(type_, lanes_.high, lane, interval.high);
  }

  void MakeWhole(size_t lane) {
    SetResult(lane, num::WholeInterval(type_));
    step_.result |= kMayBeWhole;
  }

  void FindInnerExtremes() {
    const bool anywhere = HasCourse(num::Course::kAnywhere);
    if (!anywhere && !HasCourse(num::Course::kLeastWhereEqual)) return;
    const auto place = [&](uint64_t bits) { return num::PlaceOf(type_, bits); };
    for (size_t lane = 0; lane < lanes_.count; ++lane) {
      if (!IsRanged(lane)) continue;
      const num::Interval x = SourceAt(0, lane);
      const num::Interval y = SourceAt(1, lane);
      if (anywhere) {
        MakeWhole(lane);
      } else if (place(x.low) <= place(y.high) && place(y.low) <= place(x.high)) {
        SetResult(lane, num::Hull(type_, ResultAt(lane), {0, 0}));
      }
    }
  }

  void AllowForTable() {
    if (num::KeepsOrder(*function_, type_, packed_.soc->numerics)) return;
    for (size_t lane = 0; lane < lanes_.count; ++lane) {
      const auto [low, high] = ResultAt(lane);
      if (IsRanged(lane)) SetResult(lane, {num::Leant(type_, low, -1), num::Leant(type_, high, 1)});
    }
  }

  void FindPoles() {
    if (function_ == nullptr || !function_->has_pole) return;
    const LaneBatches::Source& last = lanes_.sources[sources_ - 1];
    if (!last.is_ranged() || !num::NearestZeroSpan(type_, spare_, last.low, last.high, lanes_.count)) return;
    for (size_t lane = 0; lane < lanes_.count; ++lane) {
      const auto [low, high] = SourceAt(sources_ - 1, lane);
      if (((low ^ high) & num::TopBit(type_)) != 0) MakeWhole(lane);
    }
  }

  void KeepWholeSources() {
    for (int i = 0; i < sources_; ++i) {
      const DType type = isa::SourceOf(vector_, i).type;
      for (size_t lane = 0; lane < lanes_.count && IsFloat(type); ++lane) {
        if (SourceAt(i, lane) == num::WholeInterval(type)) MakeWhole(lane);
      }
    }
  }

  // An integer that wraps between two corners can be anything.
  void FindWraps() {
    const bool any_lane = IsBound(Bound::Kind::kOutOfRange);
    for (size_t lane = 0; lane < lanes_.count; ++lane) {
      if ((any_lane || IsRanged(lane)) && Wraps(lane)) MakeWhole(lane);
    }
  }

  // Division and 64-bit arithmetic never saturate, so only their exact values show a wrap.
  bool WrapsInSoftware(size_t lane) const {
    if (function_ == nullptr) return true;
    const auto value = [&](uint64_t bits) { return num::IntegerValue(type_, bits); };
    const num::Interval x = SourceAt(0, lane);
    const num::Interval y = sources_ > 1 ? SourceAt(1, lane) : num::Interval{vector_.scalar, vector_.scalar};
    if (function_->has_pole) {
      const num::Interval divisor = SourceAt(sources_ - 1, lane);
      const bool may_overflow = IsSignedInteger(type_) && x.low == num::TopBit(type_);
      return value(divisor.low) <= 0 && value(divisor.high) >= (may_overflow ? -1 : 0);
    }
    if (function_->exact_integer == nullptr) return false;
    for (const uint64_t a : {x.low, x.high}) {
      for (const uint64_t b : {y.low, y.high}) {
        if (std::min(value(a), value(b)) > INT64_MAX) return true;  // Their product would overflow here too.
        if (function_->exact_integer(value(a), value(b)) !=
            value(function_->bits(type_, a, b, isa::RulesOfLanes(packed_))))
          return true;
      }
    }
    return false;
  }

  bool Wraps(size_t lane) {
    if (function_ != nullptr && function_->shifts) {
      const num::Int128 factor = function_->bits(DType::kUint64, 1, vector_.scalar, packed_.rules());
      const auto [low, high] = SourceAt(0, lane);
      const auto shifted = [&](uint64_t x) {
        return num::IntegerValue(type_, function_->bits(type_, x, vector_.scalar, packed_.rules()));
      };
      return factor > 1 &&
             shifted(high) - shifted(low) != factor * (num::IntegerValue(type_, high) - num::IntegerValue(type_, low));
    }
    if (vector_.opcode != Opcode::kCast && (BitWidth(type_) == 64 || (function_ != nullptr && function_->has_pole)))
      return WrapsInSoftware(lane);
    const uint64_t ctrl = packed_.registers.ctrl;
    const isa::Lane unplaced = {isa::Elements::At(vector_.dst, 0), {}, 0, 0};
    for (int corner = 0; corner < 1 << sources_; ++corner) {
      std::array<uint64_t, 3> values{};
      for (int i = 0; i < sources_; ++i)
        values[i] = (corner >> i & 1) != 0 ? SourceAt(i, lane).high : SourceAt(i, lane).low;
      const auto evaluate = [&](uint64_t modes) {
        packed_.registers.ctrl = modes;
        return packed_.definition->evaluate(packed_, unplaced, std::span(values).first(sources_));
      };
      const uint64_t clamped =
          evaluate((ctrl | isa::kCtrlSaturateIntegers | isa::FlaggedCast::kIgnoresSatMode) & ~isa::kCtrlWrapCasts);
      if (evaluate(ctrl) != clamped) return true;
    }
    return false;
  }

  Step& step_;
  const VectorInstruction& vector_;
  const num::Function* const function_;
  const int sources_;
  const DType type_;
  LaneBatches lanes_;
  const bool squares_;  // The first two sources are one.
  isa::Plan& packed_;
  alignas(64) uint8_t nearest_zero_[LaneBatches::kMostBytes];
  alignas(64) uint8_t spare_[LaneBatches::kMostBytes];
};

}  // namespace

void FollowLanewise(Step& step) {
  const auto& vector = step.plan().As<VectorInstruction>();
  if (vector.opcode != Opcode::kCast && step.plan().definition->shape.sources > 0 && IsComplex(vector.src0.type))
    return FollowComplexLanes(step);
  step.ViewSourcesAsTheyAreRead();
  LanewiseFollower(step).Run();
}

}  // namespace ascsim::ranges
