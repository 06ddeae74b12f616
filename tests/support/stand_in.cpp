#include "support/stand_in.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "isa/cube/fixpipe.h"
#include "isa/cube/product.h"
#include "isa/element.h"
#include "machine/observer.h"
#include "numerics/elements.h"
#include "numerics/quantiser.h"
#include "support/vendor_kernels.h"

namespace ascsim::test {
namespace {

using num::FromDouble;

double ValueOf(DType type, uint64_t bits) {
  return type == DType::kFloat32 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : num::ToDouble(type, bits);
}

class StandIn final : public Observer {
 public:
  StandIn(Bias bias, uint64_t seed) : bias_(bias), random_(seed) {}

  std::unique_ptr<CoreObserver> Watch(Core& /*core*/) override { return std::make_unique<Watcher>(*this); }

  void OnFinish(Machine& /*machine*/) override {
    for (auto& [address, sum] : sums_) {
      auto& [type, terms] = sum;
      const auto arrivals = std::span(terms).subspan(1);
      std::ranges::shuffle(arrivals, random_);
      if (bias_ != Bias::kRandom)
        std::ranges::sort(arrivals, {}, [&](double x) { return bias_ == Bias::kUp ? x : -x; });
      double total = terms[0];
      for (const double term : arrivals) total = ValueOf(type, FromDouble(type, total + term));
      num::StoreElement(type, reinterpret_cast<void*>(address), 0, FromDouble(type, total));
    }
  }

 private:
  class Watcher final : public CoreObserver, private isa::LaneVisitor {
   public:
    explicit Watcher(StandIn& device) : device_(device) {}

    void Before(const isa::Plan& plan) override {
      plan_ = &plan;
      results_.clear();
      if (plan.accesses.empty() || plan.behaviour == nullptr ||
          plan.soc->numerics.LabelOf(*plan.behaviour) != Evidence::kAssumed)
        return;
      if (plan.definition->lanes != nullptr) return plan.definition->lanes(plan, *this);
      const DType type = plan.registers.atomic_type;
      const isa::Region& to = plan.accesses[plan.transfers[0].dst].region;
      to.ForEachRunWith(plan.accesses[plan.transfers[0].src].region, [&](uintptr_t target, uintptr_t source) {
        for (uint64_t at = 0; at < to.bytes; at += ByteSize(type, 1))
          device_.Arrive(type, target + at, num::LoadElement(type, reinterpret_cast<void*>(source + at), 0));
      });
    }

    void After(const isa::Plan& plan) override {
      for (const auto& [element, bits] : results_) isa::StoreElement(plan, element, bits);
    }

   private:
    void Visit(const isa::Lane& lane) override {
      isa::LoadSources(*plan_, lane, values_);
      const uint64_t bits = device_.ResultOf(*plan_, lane, values_);
      if (lane.result.space == Space::kGm && plan_->registers.AddsFloatsAtomically()) {
        device_.Arrive(lane.result.type, lane.result.position / 8, bits);
      } else {
        results_.emplace_back(lane.result, bits);
      }
    }

    StandIn& device_;
    const isa::Plan* plan_ = nullptr;
    std::vector<uint64_t> values_;
    std::vector<std::pair<isa::Elements, uint64_t>> results_;
  };

  // -1, 0 or 1.
  int Direction() { return bias_ == Bias::kRandom ? static_cast<int>(random_() % 3) - 1 : bias_ == Bias::kUp ? 1 : -1; }

  void Arrive(DType type, uintptr_t address, uint64_t bits) {
    auto& [its_type, terms] = sums_[address];
    its_type = type;
    if (terms.empty()) terms.push_back(ValueOf(type, num::LoadElement(type, reinterpret_cast<void*>(address), 0)));
    terms.push_back(ValueOf(type, bits));
  }

  uint64_t Moved(DType type, uint64_t bits, int64_t ulps) {
    const num::FloatFormat format = FloatFormatOf(type);
    const auto magnitude = static_cast<int64_t>(format.Magnitude(bits));
    const int64_t moved = magnitude + ulps * ((bits & format.sign()) != 0 ? -Direction() : Direction());
    const bool stays =
        magnitude == 0 || !format.IsFinite(bits) || moved < 0 || moved > static_cast<int64_t>(format.largest());
    return stays ? bits : (bits & format.sign()) | moved;
  }

  uint64_t Product(const isa::ProductInstruction& product, std::span<const uint64_t> values) {
    const DType type = product.a.memory.type;
    const bool is_hf32 = type == DType::kFloat32 && product.hf32 != num::Hf32::kOff;
    const size_t block = BitWidth(type) <= 8 ? 32 : type != DType::kFloat32 ? 16 : is_hf32 ? 8 : 4;
    const auto factor = [&](uint64_t bits) {
      return ValueOf(type, is_hf32 ? (bits + 0x1000) & ~uint64_t{0x1FFF} : bits);
    };
    const size_t groups = product.scale_depth();
    const std::span<const uint64_t> scales = values.last(2 * groups);
    const std::span<const uint64_t> factors = values.last(2 * (product.k + groups));
    double sum = product.start == isa::ProductInstruction::Start::kZero ? 0 : ValueOf(DType::kFloat32, values[0]);
    for (size_t first = 0; first < product.k; first += block) {
      std::array<double, 33> terms = {sum};
      const int scale = groups == 0 ? 0 : static_cast<int>(scales[first / 32] + scales[groups + first / 32]) - 2 * 127;
      for (size_t i = first; i < std::min<size_t>(first + block, product.k); ++i)
        terms[1 + i - first] = std::ldexp(factor(factors[i]) * factor(factors[product.k + i]), scale);
      const double largest = std::abs(std::ranges::max(terms, {}, [](double x) { return std::abs(x); }));
      const double unit = largest == 0 || !std::isfinite(largest) ? 1 : std::ldexp(1.0, std::ilogb(largest) + 1 - 25);
      sum = 0;
      for (const double term : terms)
        sum += unit * (Direction() < 0 ? std::floor(term / unit) : std::ceil(term / unit));
      sum = ValueOf(DType::kFloat32,
                    FromDouble(DType::kFloat32, sum, Direction() < 0 ? Rounding::kFloor : Rounding::kCeil));
    }
    return FromDouble(DType::kFloat32, sum);
  }

  uint64_t ResultOf(const isa::Plan& plan, const isa::Lane& lane, std::span<const uint64_t> values) {
    if (plan.definition->shape.form == isa::Form::kProduct) return Product(plan.As<isa::ProductInstruction>(), values);
    const std::string_view behaviour = plan.behaviour->name;
    const DType type = lane.result.type;
    const auto source = [&](size_t i) { return ValueOf(lane.sources[i].type, values[i]); };
    if (behaviour.starts_with("950 ")) {
      const uint64_t bits = plan.definition->evaluate(plan, lane, values);
      return IsFloat(type) && plan.behaviour->bound.ulps > 0 ? Moved(type, bits, 1) : bits;
    }
    if (behaviour.ends_with(" Exp")) return Moved(type, FromDouble(type, std::exp(source(0))), 1);
    if (behaviour.ends_with(" Ln")) return Moved(type, FromDouble(type, std::log(source(0))), 1);
    if (behaviour.ends_with(" Sqrt")) return Moved(type, FromDouble(type, std::sqrt(source(0))), 1);
    if (behaviour.ends_with(" Div")) return Moved(type, FromDouble(type, source(0) / source(1)), 1);
    const uint64_t modelled = plan.definition->evaluate(plan, lane, values);
    if (behaviour.ends_with(" Rsqrt") || behaviour.ends_with(" Reciprocal"))
      return Moved(type, modelled, int64_t{1} << (FloatFormatOf(type).fraction_bits - 8));
    if (Direction() < 0) return modelled;

    // The rest keep more bits than the model does.
    if (behaviour == "float multiply-add" && plan.name() != "MulAddRelu") {
      const double y = values.size() == 3 ? source(1) : ValueOf(type, plan.scalar.bits);
      // The vendor's boundary tables show that the product leaves the type's range by itself.
      const auto product = static_cast<float>(source(0) * y);
      if (std::isinf(product) || product == 0) return modelled;
      return FromDouble(type, std::fma(static_cast<float>(source(0)), static_cast<float>(y),
                                       static_cast<float>(source(values.size() - 1))));
    }
    if (behaviour == "Cast from float to float") return modelled == 0 ? values[0] & 0x80000000 : modelled;
    if (behaviour == "Cast from int32 to half with a scale" && values.size() == 1)
      return FromDouble(type, source(0) * ValueOf(DType::kFloat16, plan.scalar.bits));
    if (plan.name() == "MulCast") return FromDouble(type, source(0) * source(1));
    if (behaviour == "Fixpipe quantisation" && values.size() == 1) {
      const num::QuantisationWord word = {plan.As<isa::FixpipeInstruction>().word};
      return FromDouble(type, source(0) * word.scale());
    }
    return modelled;
  }

  const Bias bias_;
  std::mt19937_64 random_;
  std::map<uintptr_t, std::pair<DType, std::vector<double>>> sums_;
};

}  // namespace

std::shared_ptr<Observer> MakeStandIn(Bias bias, uint64_t seed) { return std::make_shared<StandIn>(bias, seed); }

std::map<std::string, Tensor> RunOnStandIn(const Case& setup, Bias bias, uint64_t seed) {
  CaseOptions options = TestCaseOptions();
  options.ranges = options.run.check = false;
  options.run.threads = 1;
  options.run.observers = {MakeStandIn(bias, seed)};
  return RunCase(setup, options).outputs;
}

}  // namespace ascsim::test
