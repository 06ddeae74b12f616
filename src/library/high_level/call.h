// One call of the high-level library, while it runs.
//
// Intermediate values live in the core's own scratch memory, so a formula need not fit the caller's temporary buffer.
// That buffer is checked against what the device needs, and is clobbered as the device would clobber it.
#pragma once

#include <array>

#include "ascsim/global_memory.h"
#include "ascsim/kernel/queues.h"
#include "chips/library.h"
#include "library/steps.h"

namespace ascsim::library {

class Call {
 public:
  // Runs `body` as the current call. `type` is that of the main source. The cube core of a mixed kernel skips it.
  template <typename Body>
  static void Run(CallId id, const Caller& caller, DType type, Body&& body) {
    Call call(id, caller);
    if (!call.Enter(type)) return;
    body(call);
    call.Leave();
  }

  static Call& Current() { return *current_; }

  CallId id() const { return info_.id; }
  Site site() const { return caller_.site; }
  std::string_view name() const { return info_.name; }

  // Whether the chip's library is written over vector registers. Its formulas are then those of on_registers/.
  bool is_on_registers() const { return is_on_registers_; }

  // Issues an instruction, and the barrier that orders it before the next.
  void Step(const Instruction& instruction);
  void Synchronize(Pipe from, Pipe to) const { ascsim::Synchronize({from, to}, site()); }

  // The device needs `least` bytes of temporary buffer, and overwrites at least the first `clobbered` of those it gets.
  void NeedTmp(uint64_t least, uint64_t clobbered);
  void NeedTmp(uint64_t bytes) { NeedTmp(bytes, bytes); }
  uint32_t TmpBytes();
  void IgnoreTmp() { caller_.tmp = {}; }  // Before any other use of it.
  bool has_own_tmp() const { return caller_.tmp && !uses_spare_ub_; }

  // Leaves unspecified bytes in a tensor that the device works in.
  void Clobber(const Operand& tensor, uint64_t bytes);

  // With isReuseSource the device works in the first `bytes` of a source. One that holds the result keeps it.
  bool lends_source() const { return caller_.lends_source; }
  void WorkInSource(const TensorArgument& source, uint64_t bytes, const TensorArgument& result = {});

  // The results end at byte `end` of `tensor`, and the device writes `more` bytes after them. `why` says when it does.
  void WritePast(const TensorArgument& tensor, uint64_t end, uint64_t more, std::string_view why);

  // A call leaves the mask register full and in normal mode, unless it says otherwise or works on registers.
  void LeaveMask(const isa::MaskBits& mask) { last_mask_ = mask; }
  void KeepMask() { last_mask_ = first_mask_, ends_in_counter_mode_ = starts_in_counter_mode_; }

  // The device's code sets its masks as lanes here, without choosing that mode first.
  void NeedNormalMask() const;

  // Notes bytes of an operand, which the temporary buffer must stay clear of.
  void Touch(const Operand& tensor, uint64_t bytes);

  // These end the launch.
  template <typename... Args>
  void Require(bool condition, fmt::format_string<Args...> text, const Args&... args) const {
    if (!condition) Fault(Code::kBadArgument, text, fmt::make_format_args(args...));
  }
  [[noreturn]] void Unsupported(std::string_view what) const;
  void RequireType(DType type, isa::TypeSet allowed, std::string_view what) const;

  // A finding after which the kernel goes on. `text` follows the call's name.
  void Report(Code code, Severity severity, const std::string& text, std::string_view help) const;

  // An error for a call that the vendor's own code gets wrong.
  void Quirk(const std::string& text, std::string_view help) const {
    Report(Code::kBadArgument, Severity::kError, text, help);
  }

  // Counted references to pieces of scratch.
  using Piece = uint8_t;
  Piece Allocate(uint64_t bytes);
  uintptr_t AddressOf(Piece piece) const { return scratch_base_ + pieces_[piece].offset; }
  void Retain(Piece piece) { ++pieces_[piece].references; }
  void Release(Piece piece) { --pieces_[piece].references; }

 private:
  struct PieceState {
    uint32_t offset;
    uint32_t bytes;
    uint32_t references;
  };

  Call(CallId id, const Caller& caller) : info_(chips::Catalogue()[static_cast<size_t>(id)]), caller_(caller) {}

  bool Enter(DType type);
  void Leave();
  [[noreturn]] void Fault(Code code, fmt::string_view text, fmt::format_args args) const;

  static constinit thread_local Call* current_;

  const chips::CallInfo& info_;
  Caller caller_;
  isa::MaskBits first_mask_;
  isa::MaskBits last_mask_ = isa::kResetMask;
  bool starts_in_counter_mode_ = false;
  bool ends_in_counter_mode_ = false;
  bool uses_spare_ub_ = false;
  bool is_on_registers_ = false;
  uint64_t clobbered_tmp_bytes_ = 0;
  uintptr_t lowest_touched_in_tmp_ = UINTPTR_MAX;
  uintptr_t scratch_base_ = 0;
  std::array<PieceState, 128> pieces_;
  uint32_t piece_count_ = 0;
};

}  // namespace ascsim::library
