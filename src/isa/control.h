// Synchronisation and control registers. The comment on each says what `value` and `mode` hold.
#pragma once

#include "isa/definition.h"

namespace ascsim::isa {

inline constexpr uint64_t kLastEventId = 7;

struct Controlling {
  using Operands = ControlInstruction;
  static constexpr Shape kShape = {Section::kControl, Form::kControl};

  static void Decode(Plan&) {}  // The machine does the work.
};

// value: the event id.
struct Flagging : Controlling {
  static constexpr Traits kTraits = {.orders_pipes = true};

  static std::string Detail(const Plan& plan);
};

struct SetFlag : Flagging {
  static constexpr Heading kHeading = {Opcode::kSetFlag, "SetFlag",
                                       "Raises an event when one pipe's earlier work is done"};

  static void Decode(Plan& plan);
};

struct WaitFlag : Flagging {
  static constexpr Heading kHeading = {Opcode::kWaitFlag, "WaitFlag", "Holds up one pipe until an event is raised"};

  static void Decode(Plan& plan);
};

struct PipeBarrier : Controlling {
  static constexpr Heading kHeading = {Opcode::kPipeBarrier, "PipeBarrier", "Orders the work of one pipe, or of all"};
  static constexpr Traits kTraits = {.orders_pipes = true};

  static void Decode(Plan& plan);
};

inline constexpr uint64_t kMutexCount = 32;

// value: the mutex's id.
struct Locking : Controlling {
  static void Decode(Plan& plan);
  static std::string Detail(const Plan& plan);
};

struct Lock : Locking {
  static constexpr Heading kHeading = {Opcode::kLock, "Mutex::Lock",
                                       "Holds up one pipe until the last Unlock of an id has run"};
};

struct Unlock : Locking {
  static constexpr Heading kHeading = {Opcode::kUnlock, "Mutex::Unlock",
                                       "Frees an id when one pipe's earlier work is done"};
};

struct DataBarrier : Controlling {
  static constexpr Heading kHeading = {Opcode::kDataBarrier, "DataSyncBarrier", "Orders scalar accesses to memory"};

  // With MemDsbT::ALL or MemDsbT::UB.
  static bool WaitsForUb(const Plan& plan) { return plan.As<ControlInstruction>().value % 2 == 0; }
};

struct Meeting : Controlling {
  static constexpr Traits kTraits = {.crosses_cores = true};
};

// value: the flag id.
struct CrossCoreFlagging : Meeting {
  static std::string Detail(const Plan& plan);
};

// mode: a CrossCoreMode.
struct CrossCoreSet : CrossCoreFlagging {
  static constexpr Heading kHeading = {Opcode::kCrossCoreSet, "CrossCoreSetFlag", "Signals other cores"};

  static void Decode(Plan& plan);
};

struct CrossCoreWait : CrossCoreFlagging {
  static constexpr Heading kHeading = {Opcode::kCrossCoreWait, "CrossCoreWaitFlag",
                                       "Waits for a signal from other cores"};
};

// value: how many cores take part, or 0 for all. mode: 1 if cube cores do.
struct SyncAll : Meeting {
  static constexpr Heading kHeading = {Opcode::kSyncAll, "SyncAll", "Waits for all cores"};
};

// value: the GM address that stands for the signal.
struct SoftwareSet : Meeting {
  static constexpr Heading kHeading = {Opcode::kSoftwareSet, "IBSet", "Signals another core through GM"};
};

// value: as for IBSet.
struct SoftwareWait : Meeting {
  static constexpr Heading kHeading = {Opcode::kSoftwareWait, "IBWait", "Waits for a signal through GM"};
};

// value: the register's new value.
struct Setting : Controlling {
  static std::string Detail(const Plan& plan);
};

// mode: its second word.
struct SetMask : Setting {
  static constexpr Heading kHeading = {Opcode::kSetMask, "SetVectorMask", "Sets the mask register"};

  static void Decode(Plan& plan);
  static MaskBits MaskOf(const ControlInstruction& set) { return MaskBits::FromWords(set.value, set.mode); }
  static std::string Detail(const Plan& plan);
};

struct SetMaskMode : Setting {
  static constexpr Heading kHeading = {Opcode::kSetMaskMode, "SetMaskCount",
                                       "Switches between the normal and the counter mask"};

  static void Decode(Plan& plan);
};

struct SetAtomicOp : Setting {
  static constexpr Heading kHeading = {Opcode::kSetAtomicOp, "SetAtomicAdd",
                                       "Sets what copies to GM do with the bytes that are there"};

  static void Decode(Plan& plan);
};

struct SetAtomicType : Setting {
  static constexpr Heading kHeading = {Opcode::kSetAtomicType, "SetAtomicType",
                                       "Sets the element type of atomic copies"};

  static void Decode(Plan& plan);
  static std::string Detail(const Plan& plan);
};

// mode: the bits that change.
struct SetControl : Setting {
  static constexpr Heading kHeading = {Opcode::kSetControl, "SetCtrlSpr", "Sets bits of CTRL, such as saturation"};

  static void Decode(Plan& plan);
};

struct SetDeqScale : Setting {
  static constexpr Heading kHeading = {Opcode::kSetDeqScale, "SetDeqScale", "Sets the scale of dequantising casts"};

  static void Decode(Plan& plan);
};

struct SetPadValue : Setting {
  static constexpr Heading kHeading = {Opcode::kSetPadValue, "SetPadValue", "Sets the padding of DataCopyPad"};

  static void Decode(Plan& plan);
};

}  // namespace ascsim::isa
