#include "observers/trace/error_doubler.h"

#include <cmath>
#include <random>

#include "isa/cube/panels.h"
#include "isa/element.h"
#include "machine/mute.h"
#include "machine/observer.h"
#include "numerics/elements.h"
#include "observers/trace/arithmetic.h"
#include "observers/trace/loss.h"
#include "observers/trace/product_losses.h"

namespace ascsim::trace {
namespace {

// What takes the place of an infinity or a NaN: large, but not so large that the next sum overflows too.
uint64_t LargeNumber(DType type, double sign) {
  return num::FromDouble(type, std::copysign(std::sqrt(num::ToDouble(type, FloatFormatOf(type).largest())), sign));
}

// Most errors are below half a step, so the sum is rounded up or down at random, in such shares that it is right on
// average. An error that is not finite says that the line made an infinity or a NaN.
uint64_t WithError(DType type, uint64_t bits, double error, double chance) {
  const double value =
      type == DType::kFloat32 ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : num::ToDouble(type, bits);
  if (!std::isfinite(value) && !std::isfinite(error)) return LargeNumber(type, value);
  if (!std::isfinite(value + error)) return bits;
  const double target = value + error;
  if (type == DType::kFloat32) {
    const double step = std::bit_cast<float>(static_cast<uint32_t>(bits) & 0x7F800000) * 0x1p-23;
    return std::bit_cast<uint32_t>(static_cast<float>(target + (chance - 0.5) * step));
  }
  const uint64_t below = num::FromDouble(type, target, Rounding::kFloor);
  const uint64_t above = num::FromDouble(type, target, Rounding::kCeil);
  const double low = num::ToDouble(type, below);
  return target - low > chance * (num::ToDouble(type, above) - low) ? above : below;
}

class ErrorDoubler final : public Observer {
 public:
  ErrorDoubler(LinePrecision line, uint64_t most_instructions)
      : line_(std::move(line)), instructions_left_(most_instructions) {}

  std::unique_ptr<CoreObserver> Watch(Core& /*core*/) override { return std::make_unique<Watcher>(*this); }

 private:
  class Watcher final : public CoreObserver {
   public:
    explicit Watcher(ErrorDoubler& owner) : owner_(owner) { kernel_output_is_muted = true; }
    ~Watcher() override { kernel_output_is_muted = false; }

    void Before(const isa::Plan& plan) override {
      errors_.clear();
      if (owner_.instructions_left_ == 0) isa::Refuse(Code::kDeadlock, "a replay of the launch does not end");
      --owner_.instructions_left_;
      const LinePrecision& line = owner_.line_;
      const Site site = plan.instruction->site;
      if (site.line() != line.where.line || plan.name() != line.instruction || LineOf(site).file != line.where.file)
        return;
      if (const auto found = PreviewProduct(plan)) return AddProduct(plan.As<isa::ProductInstruction>(), *found);
      preview_.Run(plan, [&](const num::Operation& operation, const isa::Elements& element) {
        if (operation.result.type != line.type) return;
        const Assessment found = Assess(operation, plan.scalar);
        const double error =
            found.losses.Has(Loss::kNan) || found.losses.Has(Loss::kInfinite) ? INFINITY : found.error.value_or(0);
        if (error == 0) return;
        if (errors_.empty() || errors_.back().first.position != element.position) errors_.emplace_back(element, 0);
        errors_.back().second += error;
      });
    }

    void After(const isa::Plan& plan) override {
      if (errors_.empty()) return;
      isa::Plan plain = plan;
      plain.registers.atomic_op = AtomicOp::kNone;
      for (const auto& [element, error] : errors_) {
        const double chance = static_cast<double>(owner_.random_()) / std::minstd_rand::modulus;
        isa::StoreElement(plain, element, WithError(element.type, isa::LoadElement(plain, element), error, chance));
      }
    }

    ByteRange UninterestingLoads(const isa::Access& /*load*/) override { return {0, UINT64_MAX}; }

   private:
    void AddProduct(const isa::ProductInstruction& product, const ProductLosses& found) {
      const num::PanelShape shape = isa::PanelShapeOf(product);
      for (uint32_t column = 0; column < product.n && found.sums > 0; ++column) {
        const int64_t top = product.c_layout().Offset(0, column);
        for (uint32_t row = 0; row < product.m; ++row) {
          const double error = found.errors[shape.InC(row, column)];
          if (error != 0)
            errors_.emplace_back(isa::Elements::At(product.c, (top + int64_t{row} * num::kStripColumns) * 32), error);
        }
      }
    }

    ErrorDoubler& owner_;
    ArithmeticPreview preview_;
    std::vector<std::pair<isa::Elements, double>> errors_;
  };

  const LinePrecision line_;
  uint64_t instructions_left_;
  std::minstd_rand random_;
};

}  // namespace

std::shared_ptr<Observer> MakeErrorDoubler(const LinePrecision& line, uint64_t most_instructions) {
  return std::make_shared<ErrorDoubler>(line, most_instructions);
}

}  // namespace ascsim::trace
