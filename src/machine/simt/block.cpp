#include "machine/simt/block.h"

namespace {

// No access passes these.
constinit ascsim::simt::Windows closed_windows;

}  // namespace

// Each function that tests windows reads this as it starts. The scalar unit may run such a function too.
extern "C" {
__attribute__((tls_model("initial-exec"))) constinit thread_local ascsim::simt::Windows* ascsim_thread_windows =
    &closed_windows;
}

namespace ascsim::simt {

__attribute__((tls_model("initial-exec"))) constinit thread_local Block* Block::current_ = nullptr;

Block& Block::FailOutside(const char* call, Site site) {
  Core::Current().Fault(Code::kBadArgument, site, [&](Diagnostic& found) {
    found.text = fmt::format("{} is only for SIMT threads", call);
    found.help = "call it from a __simt_vf__ function that asc_vf_call starts, or compile with --enable-simt";
  });
}

void Block::MakeCurrent(Block* block) {
  current_ = block;
  ascsim_thread_windows = block != nullptr ? &block->windows_ : &closed_windows;
}

void Block::Run(Extent threads, void (*body)(void*), void* closure, Site site) {
  core_.Issue(Instruction{Opcode::kStartThreads, site});
  site_ = site;
  has_fenced_ = false;
  for (const auto& observer : core_.observers()) {
    if (OpenArithmetic* arithmetic = observer->ArithmeticOfThreads()) open_arithmetic_ = arithmetic;
  }
  accesses_.Begin(
      {static_cast<uint16_t>(threads.x), static_cast<uint16_t>(threads.y), static_cast<uint16_t>(threads.z)},
      open_arithmetic_ != nullptr);
  const auto become = [&](Block* block) {
    MakeCurrent(block);
    core_.set_threads(block);
  };
  become(this);
  try {
    schedule_.Run(threads, body, closure);
    accesses_.End();
  } catch (...) {
    accesses_.StopHoldingStores();
    become(nullptr);
    throw;
  }
  become(nullptr);
}

void Block::Abandon(CoreEnd::Kind kind) {
  MakeCurrent(nullptr);
  accesses_.StopHoldingStores();
  schedule_.Abandon(kind);
}

std::string Block::NameOfThread(std::optional<uintptr_t> address) const {
  return isa::NameOfThread(accesses_.footprint().ThreadAt(address).value_or(schedule_.thread()), schedule_.threads());
}

void Block::NoteVolatile(const Source& source, uintptr_t address, size_t bytes, bool is_store) {
  const bool in_ub = core_.pointers().IsNearUb(address);
  is_store ? schedule_.OnChange(false) : schedule_.OnLook(address, !in_ub);
  // In GM, kernels use `volatile` for whole tensors, to pass the cache.
  if (in_ub) schedule_.Meet(Rendezvous::kLockStep, 0, Site());
  if (!is_store) order_.OnPoll(schedule_.thread());
  accesses_.NoteInFull(source, address, bytes, is_store ? Use::kVolatileStore : Use::kPoll);
}

void Block::Fence(bool reaches_other_blocks, Site site) {
  if (reaches_other_blocks) accesses_.StopHoldingStores();
  schedule_.Meet(Rendezvous::kFence, 0, site);
  order_.OnFence(schedule_.thread());
  if (reaches_other_blocks && !std::exchange(has_fenced_, true)) core_.Issue(Instruction{Opcode::kThreadFence, site});
}

}  // namespace ascsim::simt
