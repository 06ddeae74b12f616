// How checks and traces watch a launch. Observers never change a result.
#pragma once

#include <functional>
#include <memory>

#include "isa/vector/decode_cache.h"
#include "machine/record.h"
#include "machine/scheduler.h"

namespace ascsim {

class Core;
class Machine;
struct LaunchConfig;
struct Parcel;

// Knows which bytes of a core's local memories hold defined values.
class DefinedBytes {
 public:
  // Some defined bytes that start at this address. They are all of them, up to `limit`.
  virtual ByteRange DefinedFrom(Space space, uintptr_t address, uintptr_t limit) = 0;
  // For bytes that were written with no instruction.
  virtual void Define(Space space, ByteRange bytes) = 0;
  // These results of the last instruction are unspecified, whatever it read.
  virtual void Spoil(const isa::Plan& plan, std::vector<ByteRange> results) = 0;

 protected:
  ~DefinedBytes() = default;
};

// How closely an observer has to follow SIMT threads in some bytes.
enum class ThreadDetail : uint8_t {
  kFootprint,    // The bytes that a call has read and written, when it has ended.
  kLoadsAtOnce,  // Also each load before it happens, so that the observer can decide what it sees.
  kEachAccess,   // Each load before it happens, and each store after it.
};

// A replay's say in the arithmetic of SIMT threads, where a device may differ from the model.
class OpenArithmetic {
 public:
  // -1, 0 or 1: which way the next result that rests on the behaviour goes. `call` is the line that started the
  // threads.
  virtual int Lean(const Behaviour& behaviour, Site call) = 0;
  // Whether a product and a sum are one operation, unless they lean.
  virtual bool Fuses() const = 0;
  // How much further from the model a sum in memory can lie, now that one more term has come in any order.
  virtual double SpreadOfSum(uintptr_t address, DType type, double old, double term) = 0;

 protected:
  ~OpenArithmetic() = default;
};

// Watches one core, on that core's thread. A hook may end the core by throwing isa::Refusal.
class CoreObserver {
 public:
  virtual ~CoreObserver() = default;

  // Around each instruction. The footprint is known in both, and lies within the local memories.
  virtual void Before(const isa::Plan& /*plan*/) {}
  virtual void After(const isa::Plan& /*plan*/) {}

  // Between those two, for an instruction that meets other cores. Every signal of a token is seen before any wait for
  // it.
  virtual void OnSignal(const isa::Plan& /*plan*/, const Signal& /*signal*/, SyncToken /*token*/) {}
  virtual void OnWaited(const isa::Plan& /*plan*/, SyncToken /*token*/) {}

  // After an instruction that writes another core's memory, and on that core once its bytes are in place.
  virtual void OnSend(const isa::Plan& /*plan*/, Parcel& /*parcel*/) {}
  virtual void OnArrival(const Parcel& /*parcel*/, bool /*changes_bytes*/) {}

  // Routine work is a paired event, a barrier, a new mask, a cached vector call or a scalar access, in which the order
  // of the pipes shows nothing. If all observers skip it, and agree that it is routine, it gets no plan.
  virtual bool SkipsRoutine() const { return false; }
  virtual bool IsRoutine(const isa::CachedCall& /*call*/, const VectorInstruction& /*vector*/) { return true; }
  // The bytes around a scalar access in which the like of it is routine, for as long as UninterestingLoads would hold.
  virtual ByteRange RoutineBytes(const isa::Access& /*scalar*/) { return {0, UINT64_MAX}; }
  // In place of Before and After, for a routine scalar access other than a load from UB. `store` is null for a load.
  virtual void OnRoutine(const isa::Access& /*scalar*/, const Stamp& /*stamp*/, const void* /*store*/) {}

  // After a scalar load from UB: the bytes whose loads through the same owner this observer need not see, for as long
  // as the kernel issues only scalar loads and stores and frees no tensor.
  virtual ByteRange UninterestingLoads(const isa::Access& /*load*/) { return {}; }

  // Not null if this observer need not see a register call whose operands are all defined. It then gets only the bytes
  // of UB that such calls have read and written, later and in larger pieces.
  virtual DefinedBytes* SkipsDefinedRegisters() { return nullptr; }
  // True if it need see no register call at all, as when it follows only GM.
  virtual bool IgnoresRegisters() const { return false; }

  // Asked when threads first reach these bytes. `allocation` is null in UB.
  virtual ThreadDetail DetailOfThreads(GmAllocation* /*allocation*/, ByteRange /*bytes*/) {
    return ThreadDetail::kFootprint;
  }
  virtual OpenArithmetic* ArithmeticOfThreads() { return nullptr; }

  // The kernel has returned. It is not called for a core that a fault ended.
  virtual void OnReturn() {}
};

// Watches one launch.
class Observer {
 public:
  virtual ~Observer() = default;

  // Before any observer's OnStart. One that needs two looks at the kernel takes its first here, and restores GM.
  virtual void Rehearse(const LaunchConfig& /*config*/, const std::function<void()>& /*kernel*/) {}

  virtual void OnStart(Machine& /*machine*/) {}

  // Called on the core's thread as it starts, so perhaps for several cores at once. Null leaves the core unwatched.
  virtual std::unique_ptr<CoreObserver> Watch(Core& core) = 0;

  // All cores have ended. Findings about the whole launch go to machine.findings().
  virtual void OnFinish(Machine& /*machine*/) {}
};

}  // namespace ascsim
