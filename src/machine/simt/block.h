// The block of SIMT threads that a vector core runs.
#pragma once

#include "machine/simt/accesses.h"

namespace ascsim::simt {

class Block final : public RunningThreads {
 public:
  Block()
      : core_(Core::Current()),
        order_(windows_),
        schedule_(core_, order_, windows_),
        accesses_(core_, order_, schedule_, windows_) {}
  ~Block() { MakeCurrent(nullptr); }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  // Null unless the caller is a SIMT thread.
  static Block* CurrentOrNull() { return current_; }
  // Ends the launch unless it is. `call` is the name of what it has called.
  static Block& Current(const char* call, Site site) {
    return current_ != nullptr ? *current_ : FailOutside(call, site);
  }

  // `site` is the line of the call or of the launch.
  void Run(Extent threads, void (*body)(void*), void* closure, Site site);

  Core& core() const { return core_; }
  Schedule& schedule() { return schedule_; }
  ThreadOrder& order() { return order_; }
  Accesses& accesses() { return accesses_; }
  Site site() const { return site_; }
  OpenArithmetic* open_arithmetic() const { return open_arithmetic_; }  // Null except in a replay for ranges.

  // Before a volatile access, with which a thread may be waiting for another. In UB, lanes make it in lock step.
  void NoteVolatile(const Source& source, uintptr_t address, size_t bytes, bool is_store);

  void Fence(bool reaches_other_blocks, Site site);

  std::string NameOfThread(std::optional<uintptr_t> address) const override;
  void Abandon(CoreEnd::Kind kind) override;

 private:
  [[noreturn]] static Block& FailOutside(const char* call, Site site);
  static void MakeCurrent(Block* block);

  __attribute__((tls_model("initial-exec"))) static constinit thread_local Block* current_;

  Windows windows_;
  Core& core_;
  ThreadOrder order_;
  Schedule schedule_;
  Accesses accesses_;
  Site site_;
  OpenArithmetic* open_arithmetic_ = nullptr;
  bool has_fenced_ = false;
};

}  // namespace ascsim::simt
