// Every instruction of every chip, in each of its types and modes and under each parameter of a profile: its fast path
// leaves no element to the scalar definition, and gives the definition's bits on every target.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "ascsim/dtype.h"
#include "ascsim/error.h"
#include "ascsim/simd.h"
#include "chips/chips.h"
#include "isa/execute.h"
#include "isa/vector/flagged_cast.h"
#include "isa/vector/grid.h"
#include "numerics/elements.h"
#include "numerics/interpolation.h"
#include "numerics/listener.h"
#include "numerics/parameters.h"
#include "numerics/spans.h"
#include "support/samples.h"

namespace ascsim::test {
namespace {

using isa::Section;

// The instructions that have lanes and no fast path. Those without lanes copy or fill whole runs of bytes.
const std::map<Opcode, std::string_view> kWithoutFastPath = {
    {Opcode::kScalarAtomic, "it is one scalar operation"},
};

// Hears of each value that the scalar definition computes.
struct DefinitionCounter final : num::RoundingListener {
  void See(const num::Operation& /*operation*/) override { ++count; }

  size_t count = 0;
};

struct NamedModel {
  std::string name;
  NumericModel model;
};

void ChangeParameter(const num::Parameter& parameter, NumericModel& model) {
  const std::string usual = parameter.get(model);
  for (const char* text : {"true", "false", "0xFFC1", "0xFFC00001"}) {
    try {
      parameter.set(model, text);
    } catch (const Error&) {
      continue;
    }
    if (parameter.get(model) != usual) return;
  }
  FAIL() << "no other value is known for " << parameter.name;
}

void SetTables(NumericModel& model) {
  for (const num::TableParameter& parameter : num::kTableParameters) {
    auto table = std::make_shared<HalfTable>(parameter.Default(model));
    for (size_t x = 0; x < table->size(); x += 3) (*table)[x] ^= 1;
    model.*parameter.table = table;
  }
  for (const num::InterpolationParameter& parameter : num::kInterpolations) {
    const num::TableWidths widths = {6, 26, 19, 13, 20, 26, 26, parameter.curve == num::Curve::kPowerOfTwo ? 25U : 23U,
                                     29};
    model.*parameter.table =
        num::Shared({parameter.curve, widths, Rounding::kTrunc, true, num::UsualRows(parameter.curve, widths)});
  }
}

// Each parameter of the vector unit on its own, the tables, and all together.
std::vector<NamedModel> FittedModels(const NumericModel& usual) {
  std::vector<NamedModel> models;
  NumericModel all = usual;
  for (const num::Parameter& parameter : num::Parameters()) {
    if (parameter.name.find("mmad") != std::string::npos || parameter.name.starts_with("hf32")) continue;
    ChangeParameter(parameter, models.emplace_back(NamedModel{std::string(parameter.name), usual}).model);
    ChangeParameter(parameter, all);
  }
  SetTables(models.emplace_back(NamedModel{"tables", usual}).model);
  SetTables(all);
  models.push_back({"all parameters", all});
  return models;
}

// Runs calls on operands of its own, with no core around them.
class Census {
 public:
  Census(const Soc& soc, size_t lanes) : lanes_(lanes) {
    plan_.soc = &soc;
    plan_.bases.fill(reinterpret_cast<uintptr_t>(memory_.data()));
  }

  // Finds the legal calls of each instruction, and what the definition gives for them.
  void Collect(bool with_masks) {
    for (size_t opcode = 0; opcode < isa::kOpcodeCount; ++opcode) {
      const isa::Support* row = isa::InstructionsOf(*plan_.soc).Find(static_cast<Opcode>(opcode));
      if (row == nullptr || row->definition.lanes == nullptr || row->definition.size != sizeof(VectorInstruction))
        continue;
      for (const auto& [from, to] : TypesOf(*row)) {
        const size_t before = calls_.size();
        for (const bool is_masked : {false, true}) {
          if (!is_masked || with_masks) CollectModes(CallOf(row->definition, from, to, is_masked));
        }
        EXPECT_GT(calls_.size(), before) << row->definition.name << " of " << Name(from) << " was never legal";
      }
    }
  }

  void ExpectFastPaths(const std::string& context) {
    for (const Call& call : calls_) {
      DefinitionCounter counter;
      Prepare(call);
      plan_.listener = &counter;
      const bool has_run = plan_.definition->run_fast(plan_);
      plan_.listener = nullptr;
      // A scalar operand may be converted for each repeat, and a running sum may have an addition for each.
      const size_t allowed = lanes_ / 64 + 3;
      const char* fault =
          !has_run || counter.count > allowed || !HasLoopThatOnlyChooses(call.vector) ? "runs on the definition"
          : std::memcmp(Results(), call.expected.data(), call.expected.size()) != 0   ? "differs from the definition"
                                                                                      : nullptr;
      if (fault == nullptr) continue;
      ADD_FAILURE() << plan_.name() << " from " << Name(call.vector.src0.type) << " to " << Name(call.vector.dst.type)
                    << " in mode " << int{call.vector.mode} << " with CTRL " << std::hex << call.ctrl << ", " << context
                    << ": " << fault;
    }
  }

 private:
  static constexpr size_t kOperandBytes = 16 << 10;

  struct Call {
    VectorInstruction vector;
    uint64_t ctrl;
    size_t first_sample;
    std::string expected;
  };

  static std::set<std::pair<DType, DType>> TypesOf(const isa::Support& row) {
    std::set<std::pair<DType, DType>> pairs;
    for (const isa::Signature& signature : row.signatures) {
      for (const DType from : signature.from.Members()) {
        for (const DType to : signature.to.empty() ? std::vector{from} : signature.to.Members())
          pairs.emplace(from, to);
      }
    }
    for (const DType type : {DType::kUint8, DType::kUint16, DType::kUint32, DType::kUint64}) {
      if (row.signatures.empty()) pairs.emplace(type, type);
    }
    return pairs;
  }

  // Comparing, selecting and filling round nothing, so no listener hears of them.
  bool HasLoopThatOnlyChooses(const VectorInstruction& call) const {
    const num::Kernels& kernels = num::ActiveKernels();
    const isa::Decision decision = plan_.definition->traits.decision;
    if (decision == isa::Decision::kCompares)
      return kernels.compare[Comparison{call.mode}][call.src0.type].run != nullptr;
    if (decision == isa::Decision::kSelects) return kernels.select[call.dst.type].run != nullptr;
    return call.opcode != Opcode::kDuplicate || kernels.fill[call.dst.type].run != nullptr;
  }

  uint8_t* Results() { return memory_.data(); }
  Operand At(size_t place, DType type) {
    return {reinterpret_cast<uintptr_t>(memory_.data() + place * kOperandBytes), 0, type};
  }

  VectorInstruction CallOf(const isa::Definition& definition, DType from, DType to, bool is_masked) {
    const uint32_t width = isa::LanesPerRepeat(std::max(BitWidth(from), BitWidth(to)));
    const Opcode opcode = definition.opcode;
    const Section section = definition.shape.section;
    Lanes lanes = Lanes::Count(static_cast<int64_t>(lanes_ - 2));
    if (is_masked) lanes = {Lanes::Kind::kBits, 3, 0x33F000FFCF0C3C00, 0xC0000000FFFF000F};
    if (section == Section::kRearrange) lanes = Lanes::Masked(width, 3);
    if (section == Section::kRegister) lanes = Lanes::Count(width);
    VectorInstruction call{{opcode, Site()}, lanes, At(0, to), At(1, from), At(2, opcode == Opcode::kAxpy ? to : from),
                           At(3, to)};
    if (section == Section::kReduction) call.dst.repeat_stride = 1;
    const bool takes_offsets = definition.traits.decision == isa::Decision::kIndexes || opcode == Opcode::kScatter;
    if (takes_offsets || opcode == Opcode::kSort32) call.src1 = At(4, DType::kUint32);
    if (opcode == Opcode::kCastDequant) call.src1 = At(5, DType::kUint64);
    if (opcode == Opcode::kHistogram) call.src1.type = to;
    if (opcode == Opcode::kCompareLanesScalar) call.src1 = {};
    if (opcode == Opcode::kCountLanes && !is_masked) call.src2 = {};
    if (opcode == Opcode::kSelectLanes) call.src2.block_stride = ByteSize(to, 1);
    if (opcode == Opcode::kWholeReduceMax || opcode == Opcode::kWholeReduceMin || opcode == Opcode::kGatherMask) {
      call.src2 = call.dst + 2048;
      call.src2.space = Space::kResults;
    }
    if (!takes_offsets && opcode != Opcode::kHistogram)
      call.scalar = num::LoadElement(from, OperandsOf(from)[1].data(), next_sample_++ % (num::kSampleCount / 2));
    if (definition.function != nullptr && definition.function->shifts) call.scalar = is_masked ? 0xFFFD : 3;
    return call;
  }

  // An instruction that accepts any mode reads at most its last two bits, and the plain element-wise ones read none.
  void CollectModes(VectorInstruction vector) {
    const isa::Shape shape = chips::DefinitionOf(vector.opcode).shape;
    const bool reads_mode = shape.section >= Section::kCompare || shape.form == isa::Form::kHalfBlocks;
    const uint64_t usual = isa::InstructionsOf(*plan_.soc).registers_at_launch.ctrl;
    std::vector<uint64_t> controls = {usual,
                                      usual ^ isa::kCtrlKeepInfNan ^ isa::kCtrlSaturateIntegers ^ isa::kCtrlWrapCasts};
    if (vector.opcode == Opcode::kCast)
      controls.push_back(usual ^ isa::kCtrlKeepInfNan ^ isa::FlaggedCast::kKeepsNanInBytes);
    vector.mode = UINT8_MAX;
    const uint8_t modes = !IsLegal({vector, usual})                                                        ? 8
                          : chips::DefinitionOf(vector.opcode).traits.decision == isa::Decision::kCompares ? 6
                          : reads_mode                                                                     ? 4
                                                                                                           : 1;
    for (vector.mode = 0; vector.mode < modes; ++vector.mode) {
      for (const uint64_t ctrl : controls) {
        Call call = {vector, ctrl, next_sample_ % (num::kSampleCount - kOperandBytes / 8)};
        if (!IsLegal(call)) break;
        next_sample_ += lanes_;
        isa::Execute(plan_, false);
        call.expected.assign(reinterpret_cast<const char*>(Results()), ResultBytes());
        calls_.push_back(std::move(call));
      }
    }
  }

  size_t ResultBytes() const { return std::max<size_t>(8 * lanes_, 4096); }

  static const std::array<std::vector<uint8_t>, 3>& OperandsOf(DType type) {
    static std::map<DType, std::array<std::vector<uint8_t>, 3>> made;
    auto& operands = made[type];
    if (!operands[0].empty()) return operands;
    const DType part = PartOf(type);
    operands = {num::Packed(part, num::Samples(part)), num::Packed(part, num::Partners(part, num::Samples(part))),
                num::Packed(part, num::Samples(part, 3))};
    return operands;
  }

  void Prepare(const Call& call) {
    const VectorInstruction& vector = call.vector;
    const DType types[] = {vector.src0.type, vector.opcode == Opcode::kAxpy ? vector.dst.type : vector.src0.type,
                           vector.dst.type};
    std::memset(Results(), 0xA5, ResultBytes());
    for (size_t i = 0; i < 3; ++i) {
      const size_t bytes = std::max<size_t>(ByteSize(types[i], lanes_), 4096);
      const std::vector<uint8_t>& all = OperandsOf(types[i])[i];
      std::memcpy(&memory_[(i + 1) * kOperandBytes],
                  &all[std::min<size_t>(ByteSize(PartOf(types[i]), call.first_sample), all.size() - bytes)], bytes);
    }
    plan_.registers = isa::InstructionsOf(*plan_.soc).registers_at_launch;
    plan_.registers.ctrl = call.ctrl;
    plan_.registers.has_deq_scale = true;
    plan_.registers.deq_scale = vector.opcode == Opcode::kCastDequant ? kWord
                                : call.first_sample % 2 == 0          ? 0x1555
                                                                      : 0x0155;
    isa::Decode(vector, plan_);
  }

  bool IsLegal(const Call& call) {
    try {
      Prepare(call);
      return true;
    } catch (const isa::Refusal&) {
      return false;
    }
  }

  // After the result and three sources come offsets, and then quantisation words.
  static std::vector<uint8_t> NewMemory() {
    std::vector<uint8_t> memory(256 << 10);
    for (uint32_t i = 0; i < kOperandBytes / 4; ++i)
      num::StoreElement(DType::kUint32, &memory[4 * kOperandBytes], i, i * 37 % 127 * 32);
    for (uint64_t i = 0; i < 16; ++i)
      num::StoreElement(DType::kUint64, &memory[5 * kOperandBytes], i, kWord ^ i << 21 ^ i << 37 ^ i % 2 << 46);
    return memory;
  }

  static constexpr uint64_t kWord = uint64_t{1} << 46 | uint64_t{5} << 37 | 0x3B000000;
  static inline size_t next_sample_ = 0;  // It goes on, so that --gtest_repeat tries other operands.

  size_t lanes_;
  std::vector<uint8_t> memory_ = NewMemory();
  isa::Plan plan_;
  std::vector<Call> calls_;
};

class FastPaths : public testing::TestWithParam<const char*> {
 protected:
  ~FastPaths() override { SetSimdTarget(usual_); }

  static void TakeCensus(const NamedModel& model, size_t lanes, bool with_masks) {
    Soc soc = FindSoc(GetParam());
    soc.numerics = model.model;
    Census census(soc, lanes);
    census.Collect(with_masks);
    for (const std::string& target : SimdTargets()) {
      SetSimdTarget(target);
      if (target != "scalar") census.ExpectFastPaths(model.name + ", on " + target);
    }
  }

 private:
  std::string usual_ = SimdTarget();
};

TEST_P(FastPaths, ExistForEachInstructionWithLanes) {
  for (size_t opcode = 0; opcode < isa::kOpcodeCount; ++opcode) {
    const isa::Support* row = isa::InstructionsOf(FindSoc(GetParam())).Find(static_cast<Opcode>(opcode));
    if (row == nullptr || row->definition.lanes == nullptr) continue;
    EXPECT_NE(row->definition.run_fast != nullptr, kWithoutFastPath.contains(row->definition.opcode))
        << row->definition.name;
  }
}

TEST_P(FastPaths, CoverEachTypeAndMode) { TakeCensus({"by default", FindSoc(GetParam()).numerics}, 1100, true); }

TEST_P(FastPaths, RemainUnderEachParameterOfAProfile) {
  for (const NamedModel& model : FittedModels(FindSoc(GetParam()).numerics)) TakeCensus(model, 130, false);
}

TEST_P(FastPaths, CoverAtomicCopies) {
  const Soc& soc = FindSoc(GetParam());
  std::vector<NamedModel> models = FittedModels(soc.numerics);
  models.push_back({"by default", soc.numerics});
  std::array<uint32_t, 64> sums{};
  for (const NamedModel& model : models) {
    for (const DType type : isa::InstructionsOf(soc)[Opcode::kSetAtomicType].SourceTypes().Members()) {
      for (const num::BinaryOp op : {num::BinaryOp::kAdd, num::BinaryOp::kMax, num::BinaryOp::kMin}) {
        DefinitionCounter counter;
        for (const bool saturates : {false, true}) {
          num::ApplySpan(op, type, sums.data(), sums.data(), sums.data(), sums.size(),
                         {.model = &model.model,
                          .saturate_floats = saturates,
                          .saturate_integers = saturates,
                          .listener = &counter});
        }
        EXPECT_EQ(counter.count, SimdTarget() == "scalar" ? 2 * sums.size() : 0) << Name(type) << ", " << model.name;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Chips, FastPaths, testing::Values("Ascend910B1", "Ascend950"),
                         [](const auto& chip) { return std::string(chip.param); });

}  // namespace
}  // namespace ascsim::test
