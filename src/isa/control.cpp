// Synchronisation and control registers. Each entry of the table says what `value` and `mode` hold.
#include "isa/families.h"

namespace ascsim::isa {
namespace {

constexpr int64_t kLastEventId = 7;

void DecodeSetFlag(Plan& plan) {
  const auto& flag = plan.As<ControlInstruction>();
  plan.RequireRange("the event id", static_cast<int64_t>(flag.value), 0, kLastEventId);
  plan.pipe = flag.from;
}

void DecodeWaitFlag(Plan& plan) {
  DecodeSetFlag(plan);
  plan.pipe = plan.As<ControlInstruction>().to;
}

void DecodeBarrier(Plan& plan) { plan.pipe = plan.As<ControlInstruction>().from; }

void DecodeCrossCoreSet(Plan& plan) {
  const auto& flag = plan.As<ControlInstruction>();
  plan.RequireRange("the mode", static_cast<int64_t>(flag.mode), 0, 2);
  if (flag.from == Pipe::kScalar || flag.from == Pipe::kAll) {
    plan.remarks.push_back({Code::kBadArgument, Severity::kError, "CrossCoreSetFlag does not take PIPE_S or PIPE_ALL",
                            "name the pipe that produces the data, such as PIPE_MTE3 or PIPE_FIX"});
  }
  plan.pipe = flag.from;
}

// The machine does the work.
void DecodeNothing(Plan&) {}

void DecodeSetRegister(Plan& plan) {
  const auto& set = plan.As<ControlInstruction>();
  Registers& registers = plan.registers;
  switch (set.opcode) {
    case Opcode::kSetMask: registers.mask = {set.value, set.mode}; break;
    case Opcode::kSetMaskMode: registers.counter_mode = set.value != 0; break;
    case Opcode::kSetAtomicOp: registers.atomic_op = static_cast<AtomicOp>(set.value); break;
    case Opcode::kSetAtomicType:
      RequireType(plan, static_cast<DType>(set.value));
      registers.atomic_type = static_cast<DType>(set.value);
      break;
    case Opcode::kSetControl: registers.ctrl = (registers.ctrl & ~set.mode) | (set.value & set.mode); break;
    case Opcode::kSetDeqScale:
      registers.deq_scale = set.value;
      registers.has_deq_scale = true;
      break;
    default: registers.pad_value = set.value; registers.has_pad_value = true;
  }
}

constexpr Definition Control(Opcode opcode, std::string_view name, std::string_view summary,
                             void (*decode)(Plan&) = DecodeSetRegister, TypeSet types = {}) {
  return {opcode, name, summary, sizeof(ControlInstruction), types, decode};
}

constexpr std::array kControls = {
    // value: the event id.
    Control(Opcode::kSetFlag, "SetFlag", "Raises an event when one pipe's earlier work is done", DecodeSetFlag),
    Control(Opcode::kWaitFlag, "WaitFlag", "Holds up one pipe until an event is raised", DecodeWaitFlag),
    Control(Opcode::kPipeBarrier, "PipeBarrier", "Orders the work of one pipe, or of all", DecodeBarrier),
    Control(Opcode::kDataBarrier, "DataSyncBarrier", "Orders scalar accesses to memory", DecodeNothing),
    // value: the flag id. mode: a CrossCoreMode.
    Control(Opcode::kCrossCoreSet, "CrossCoreSetFlag", "Signals other cores", DecodeCrossCoreSet),
    Control(Opcode::kCrossCoreWait, "CrossCoreWaitFlag", "Waits for a signal from other cores", DecodeNothing),
    // value: how many cores take part, or 0 for all. mode: 1 if cube cores do.
    Control(Opcode::kSyncAll, "SyncAll", "Waits for all cores", DecodeNothing),
    // value: the GM address that stands for the signal.
    Control(Opcode::kSoftwareSet, "IBSet", "Signals another core through GM", DecodeNothing),
    Control(Opcode::kSoftwareWait, "IBWait", "Waits for a signal through GM", DecodeNothing),
    // value: the low word. mode: the high word.
    Control(Opcode::kSetMask, "SetVectorMask", "Sets the mask register"),
    Control(Opcode::kSetMaskMode, "SetMaskCount", "Switches between the normal and the counter mask"),
    Control(Opcode::kSetAtomicOp, "SetAtomicAdd", "Sets what copies to GM do with the bytes that are there"),
    Control(Opcode::kSetAtomicType, "SetAtomicType", "Sets the element type of atomic copies", DecodeSetRegister,
            {DType::kInt8, DType::kInt16, DType::kInt32, DType::kFloat16, DType::kBfloat16, DType::kFloat32}),
    // mode: the bits that change.
    Control(Opcode::kSetControl, "SetCtrlSpr", "Sets bits of CTRL, such as saturation"),
    Control(Opcode::kSetDeqScale, "SetDeqScale", "Sets the scale of dequantising casts"),
    Control(Opcode::kSetPadValue, "SetPadValue", "Sets the padding of DataCopyPad"),
};

}  // namespace

bool OnlyOrdersPipes(const Instruction& instruction) {
  const bool is_flag = instruction.opcode == Opcode::kSetFlag || instruction.opcode == Opcode::kWaitFlag;
  return is_flag ? static_cast<const ControlInstruction&>(instruction).value <= kLastEventId
                 : instruction.opcode == Opcode::kPipeBarrier;
}

std::span<const Definition> ControlFamily() { return kControls; }

}  // namespace ascsim::isa
