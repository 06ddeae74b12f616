#include "library/high_level/call.h"

#include <algorithm>

#include "ascsim/dtype.h"
#include "base/align.h"
#include "isa/vector/library_steps.h"
#include "machine/core.h"

namespace ascsim::library {

constinit thread_local Call* Call::current_ = nullptr;

bool Call::Enter(DType type) {
  Core& core = Core::Current();
  if (core.identity().kind == CoreKind::kCube && core.identity().kernel_type != KernelType::kCube) return false;
  const chips::Library& library = *core.plan().soc->architecture->library;
  const chips::CallSupport* support = library.Find(info_.id);
  if (support == nullptr) Unsupported("the algorithm of this chip");
  RequireType(type, support->types, "its source");
  core.RelyOn(support->evidence);
  current_ = this;
  scratch_base_ = core.Base(Space::kScratch);
  first_mask_ = core.plan().registers.mask;
  starts_in_counter_mode_ = core.plan().registers.counter_mode;
  is_on_registers_ = library.loops_over_registers;
  if (is_on_registers_) KeepMask();
  if (starts_in_counter_mode_) IssueControl(Opcode::kSetMaskMode, site(), 0);
  IssueControl(Opcode::kPipeBarrier, site(), 0, 0, Pipe::kVector);
  return true;
}

void Call::Leave() {
  const Operand& tmp = caller_.tmp.operand;
  // Without a TPipe nothing is reserved, and so "spare" UB is the kernel's own data.
  if (clobbered_tmp_bytes_ > 0 && (!uses_spare_ub_ || CurrentPipe() != nullptr)) {
    if (lowest_touched_in_tmp_ >= tmp.address + clobbered_tmp_bytes_) {
      Clobber(tmp, clobbered_tmp_bytes_);
    } else {
      Report(Code::kOverlap, Severity::kWarning, "has an operand inside its temporary buffer",
             "the device overwrites that buffer while it works; give it bytes of its own");
    }
  }
  SetMaskRegister(last_mask_, site());
  if (ends_in_counter_mode_) IssueControl(Opcode::kSetMaskMode, site(), 1);
}

void Call::Step(const Instruction& instruction) {
  Issue(instruction);
  IssueControl(Opcode::kPipeBarrier, site(), 0, 0, Pipe::kVector);
}

uint32_t Call::TmpBytes() {
  if (!caller_.tmp) {
    uses_spare_ub_ = true;
    lowest_touched_in_tmp_ = UINTPTR_MAX;  // The operands so far were compared with no buffer at all.
    caller_.tmp = TmpBuffer(SpareLocal(Space::kUb, site()), AscendC::TPosition::VECCALC);
  }
  return caller_.tmp.bytes;
}

void Call::NeedTmp(uint64_t least, uint64_t clobbered) {
  if (least == 0) return;
  const uint32_t bytes = TmpBytes();
  clobbered_tmp_bytes_ = std::min<uint64_t>(clobbered, bytes);
  if (bytes >= least) return;
  // Some calls never read the tensor's size, and then only the room in its buffer matters.
  const Operand& tmp = caller_.tmp.operand;
  const Buffer* buffer = uses_spare_ub_ ? nullptr : Core::Current().buffers().Find(tmp.owner);
  const bool has_room = buffer != nullptr && tmp.address + least <= buffer->range.end;
  Report(uses_spare_ub_ ? Code::kOutOfMemory : Code::kBadArgument, has_room ? Severity::kWarning : Severity::kError,
         fmt::format("needs a temporary buffer of at least {} bytes, but {} has {}", least,
                     uses_spare_ub_ ? "the UB that is not reserved" : "this one", bytes),
         uses_spare_ub_ ? "reserve less UB, or pass a temporary buffer"
                        : "size it with the call's MinTmpSize function in tiling/tiling_api.h");
}

void Call::Clobber(const Operand& tensor, uint64_t bytes) {
  Step(VectorInstruction{
      {Opcode::kClobber, site()}, Lanes::Count(static_cast<int64_t>(bytes)), tensor.As(DType::kUint8)});
}

void Call::WorkInSource(const TensorArgument& source, uint64_t bytes, const TensorArgument& result) {
  const uintptr_t first = source.operand.address;
  const bool holds_result = result.operand.address >= first && result.operand.address < first + bytes;
  if (lends_source() && !holds_result) Clobber(source.operand, bytes);
}

void Call::WritePast(const TensorArgument& tensor, uint64_t end, uint64_t more, std::string_view why) {
  if (!tensor || more == 0) return;
  const Operand past = tensor.operand + static_cast<int64_t>(end);
  const Buffer* buffer = Core::Current().buffers().Find(past.owner);
  const uint64_t room = buffer == nullptr ? more : buffer->range.end - std::min(past.address, buffer->range.end);
  if (room < more) {
    Report(Code::kOutOfBounds, Severity::kError,
           fmt::format("writes {} bytes past a result of {} bytes, and so {} past its buffer", more, end, more - room),
           fmt::format("the vendor's code does so {}", why));
  }
  VectorInstruction clobber = {
      {Opcode::kClobber, site()}, Lanes::Count(static_cast<int64_t>(std::min(more, room))), past.As(DType::kUint8)};
  clobber.mode = isa::ClobberScratch::kAnywhere;
  if (room > 0) Step(clobber);
}

void Call::NeedNormalMask() const {
  if (!starts_in_counter_mode_) return;
  Quirk("is called in counter mode, in which the vendor's code for it works on the wrong lanes",
        "call SetMaskNorm first");
}

void Call::Touch(const Operand& tensor, uint64_t bytes) {
  if (bytes > 0 && tensor.address + bytes > caller_.tmp.operand.address) {
    lowest_touched_in_tmp_ = std::min(lowest_touched_in_tmp_, tensor.address);
  }
}

void Call::Fault(Code code, fmt::string_view text, fmt::format_args args) const {
  Core::Current().Fault(
      code, site(), [&](Diagnostic& found) { found.text = fmt::format("{}: {}", name(), fmt::vformat(text, args)); });
}

void Call::Unsupported(std::string_view what) const {
  Fault(Code::kUnsupported, "{} is not modelled", fmt::make_format_args(what));
}

void Call::RequireType(DType type, isa::TypeSet allowed, std::string_view what) const {
  if (allowed.Has(type)) return;
  Core::Current().Fault(Code::kBadArgument, site(), [&](Diagnostic& found) {
    found.text = fmt::format("{} does not take {} as {}; it takes {}", name(), KernelName(type), what, allowed.Names());
  });
}

void Call::Report(Code code, Severity severity, const std::string& text, std::string_view help) const {
  Core::Current().Report({code, severity, site()}, [&](Diagnostic& found) {
    found.text = fmt::format("{} {}", name(), text);
    found.help = help;
  });
}

// The smallest free piece that is large enough, or else a new one. A piece is whole repeats, as some instructions
// write no less.
Call::Piece Call::Allocate(uint64_t bytes) {
  uint32_t best = piece_count_;
  for (uint32_t i = 0; i < piece_count_; ++i) {
    const PieceState& piece = pieces_[i];
    if (piece.references == 0 && piece.bytes >= bytes && (best == piece_count_ || piece.bytes < pieces_[best].bytes)) {
      best = i;
    }
  }
  if (best == piece_count_) {
    const uint32_t end = best == 0 ? 0 : pieces_[best - 1].offset + pieces_[best - 1].bytes;
    const uint64_t whole = RoundUp(bytes, kRepeatBytes);
    Require(best < pieces_.size() && end + whole <= Core::Current().plan().soc->Capacity(Space::kScratch),
            "its shape is larger than UB");
    pieces_[piece_count_++] = {end, static_cast<uint32_t>(whole), 0};
  }
  Retain(best);
  return best;
}

}  // namespace ascsim::library
