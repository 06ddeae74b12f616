#include "isa/control.h"

#include "ascsim/dtype.h"
#include "ascsim/kernel/mutex.h"
#include "base/names.h"
#include "isa/instruction_set.h"

namespace ascsim::isa {
namespace {

const ControlInstruction& ControlOf(const Plan& plan) { return plan.As<ControlInstruction>(); }

}  // namespace

void SetFlag::Decode(Plan& plan) {
  const ControlInstruction& flag = ControlOf(plan);
  plan.RequireRange("the event id", static_cast<int64_t>(flag.value), 0, kLastEventId);
  plan.pipe = flag.from;
}

void WaitFlag::Decode(Plan& plan) {
  SetFlag::Decode(plan);
  plan.pipe = ControlOf(plan).to;
}

void PipeBarrier::Decode(Plan& plan) { plan.pipe = ControlOf(plan).from; }

void Locking::Decode(Plan& plan) {
  if (static_cast<MutexUser>(ControlOf(plan).mode) != MutexUser::kQueue)
    plan.RequireRange("the id", static_cast<int64_t>(ControlOf(plan).value), 0, kMutexCount - 1);
  if (ControlOf(plan).from == Pipe::kAll) Refuse(Code::kBadArgument, "{} does not take PIPE_ALL", plan.name());
  plan.pipe = ControlOf(plan).from;
}

std::string Locking::Detail(const Plan& plan) {
  if (static_cast<MutexUser>(ControlOf(plan).mode) == MutexUser::kQueue) return "of a queue's buffer";
  return fmt::format("id {}", ControlOf(plan).value);
}

void CrossCoreSet::Decode(Plan& plan) {
  const ControlInstruction& flag = ControlOf(plan);
  const bool has_mode_4 = InstructionsOf(*plan.soc).signals_one_vector_core;
  const bool in_mode_4 = has_mode_4 && flag.mode == static_cast<uint64_t>(CrossCoreMode::kCubeAndOneVector);
  if (!in_mode_4)
    plan.RequireRange(has_mode_4 ? "a mode other than 4" : "the mode", static_cast<int64_t>(flag.mode), 0, 2);
  if ((flag.from == Pipe::kScalar && !in_mode_4) || flag.from == Pipe::kAll) {
    plan.warnings.push_back({Code::kBadArgument, Severity::kError, "CrossCoreSetFlag does not take PIPE_S or PIPE_ALL",
                             "name the pipe that produces the data, such as PIPE_MTE3 or PIPE_FIX"});
  }
  plan.pipe = flag.from;
}

void SetMask::Decode(Plan& plan) { plan.registers.mask = MaskOf(ControlOf(plan)); }

void SetMaskMode::Decode(Plan& plan) { plan.registers.counter_mode = ControlOf(plan).value != 0; }

void SetAtomicOp::Decode(Plan& plan) { plan.registers.atomic_op = static_cast<AtomicOp>(ControlOf(plan).value); }

void SetAtomicType::Decode(Plan& plan) {
  const auto type = static_cast<DType>(ControlOf(plan).value);
  RequireType(plan, type);
  plan.registers.atomic_type = type;
}

void SetControl::Decode(Plan& plan) {
  const ControlInstruction& set = ControlOf(plan);
  const uint64_t ctrl = (plan.registers.WholeCtrl() & ~set.mode) | (set.value & set.mode);
  plan.registers.ctrl = ctrl & ~kCtrlCounterMode;
  plan.registers.counter_mode = (ctrl & kCtrlCounterMode) != 0;
}

void SetDeqScale::Decode(Plan& plan) {
  plan.registers.deq_scale = ControlOf(plan).value;
  plan.registers.has_deq_scale = true;
}

void SetPadValue::Decode(Plan& plan) {
  plan.registers.pad_value = ControlOf(plan).value;
  plan.registers.has_pad_value = true;
}

std::string Flagging::Detail(const Plan& plan) {
  const ControlInstruction& flag = ControlOf(plan);
  return fmt::format("{}_{} {}", Name(flag.from), Name(flag.to), flag.value);
}

std::string CrossCoreFlagging::Detail(const Plan& plan) { return fmt::format("flag {}", ControlOf(plan).value); }

std::string Setting::Detail(const Plan& plan) { return fmt::format("0x{:X}", ControlOf(plan).value); }

std::string SetMask::Detail(const Plan& plan) {
  return fmt::format("0x{:016X}{:016X}", ControlOf(plan).mode, ControlOf(plan).value);
}

std::string SetAtomicType::Detail(const Plan& plan) {
  return std::string(KernelName(static_cast<DType>(ControlOf(plan).value)));
}

}  // namespace ascsim::isa
