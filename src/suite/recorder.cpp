#include "suite/recorder.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "base/crash_scope.h"
#include "machine/observer.h"

namespace ascsim::sweeps {

struct RawStatement {
  const char* file;
  uint32_t line;
  uint32_t ordinal;

  bool operator==(const RawStatement&) const = default;
  struct Hash {
    size_t operator()(const RawStatement& x) const { return Mix(reinterpret_cast<uintptr_t>(x.file), x.line); }
  };
};

// What the hooks write to.
struct Tape {
  // From the start of its image, since each run may have another copy of that.
  uint64_t OffsetOf(const void* code) {
    if (base == nullptr) {
      Dl_info info{};
      base = static_cast<const char*>(dladdr(code, &info) != 0 ? info.dli_fbase : code);
    }
    return static_cast<const char*>(code) - base;
  }

  const char* base = nullptr;
  std::unordered_map<uint64_t, Comparison> comparisons;
  std::unordered_map<RawStatement, uint64_t, RawStatement::Hash> statements;
  uint64_t longest_copy = 0;

  // The rest is for host code.
  const std::set<std::string>* watched = nullptr;
  HostRecord* host = nullptr;
  std::unordered_set<uint64_t> blocks;
  uint64_t steps_left = 0;
  std::array<uint64_t, 2> last_blocks{};  // They tell the callers of a function such as std::min apart.
};

namespace {

thread_local Tape* tape = nullptr;

void NoteIntegers(const void* code, int64_t a, int64_t b, uint64_t index = 0) {
  // Larger numbers may be addresses, which differ from run to run.
  constexpr int64_t kLimit = int64_t{1} << 32;
  if (tape == nullptr || a >= kLimit || b >= kLimit || a <= -kLimit || b <= -kLimit) return;
  tape->comparisons[Mix(tape->OffsetOf(code), index, tape->last_blocks[0], tape->last_blocks[1])].Add(a - b);
}

void NoteTexts(std::string_view a, std::string_view b) {
  if (tape == nullptr || tape->host == nullptr || a == b) return;
  for (const std::string& value : *tape->watched) {
    if (value == a || value == b) tape->host->rivals.emplace(value, value == a ? b : a);
  }
}

void NoteFloats(float a, float b) {
  if (tape != nullptr && tape->host != nullptr && !tape->watched->empty())
    NoteTexts(fmt::to_string(a), fmt::to_string(b));
}

void NoteBlock(const void* code) {
  if (tape == nullptr || tape->host == nullptr) return;
  const uint64_t offset = tape->OffsetOf(code);
  tape->blocks.insert(offset);
  tape->last_blocks = {offset, tape->last_blocks[0]};
  if (--tape->steps_left == 0 && CrashScope::Current() != nullptr)
    CrashScope::Current()->OnExit({kEndlessHostCode, Site()});
}

// A core makes and destroys its observers on its own thread.
class TapeOfCore : public CoreObserver {
 public:
  explicit TapeOfCore(Tape& shared) { tape = &shared; }
  ~TapeOfCore() override { tape = nullptr; }
  TapeOfCore(const TapeOfCore&) = delete;
  TapeOfCore& operator=(const TapeOfCore&) = delete;

  void Before(const isa::Plan& plan) override {
    if (plan.pipe == Pipe::kScalar) return;
    for (const isa::Access& access : plan.accesses) {
      if (access.space == Space::kGm && access.kind == isa::AccessKind::kRead)
        tape->longest_copy = std::max<uint64_t>(tape->longest_copy, access.extent.size());
    }
  }
  ByteRange UninterestingLoads(const isa::Access& /*load*/) override { return {0, UINTPTR_MAX}; }
  bool IgnoresRegisters() const override { return true; }
};

}  // namespace

void Comparison::Add(int64_t gap) {
  if (seen == 0) gaps[kFirst] = gap;
  gaps[kLast] = gap;
  if (gap >= kFar && (!Saw(kFar) || gap < gaps[kLeastAbove])) gaps[kLeastAbove] = gap;
  if (gap <= -kFar && (!Saw(-kFar) || gap > gaps[kLeastBelow])) gaps[kLeastBelow] = gap;
  seen |= 1 << (std::clamp<int64_t>(gap, -kFar, kFar) + kFar);
}

class KernelRecorder::Watcher : public Observer {
 public:
  // A race makes the case run again.
  void OnStart(Machine& /*machine*/) override { tape_ = {}; }
  std::unique_ptr<CoreObserver> Watch(Core& /*core*/) override { return std::make_unique<TapeOfCore>(tape_); }

  KernelRecord Result() const {
    KernelRecord record{{}, {tape_.comparisons.begin(), tape_.comparisons.end()}, tape_.longest_copy};
    std::map<const char*, std::string> files;
    for (const auto& [statement, count] : tape_.statements) {
      std::string& file = files[statement.file];
      if (file.empty()) file = std::filesystem::path(statement.file).lexically_normal();
      record.statements[{file, statement.line, statement.ordinal}] += count;
    }
    return record;
  }

 private:
  Tape tape_;
};

KernelRecorder::KernelRecorder() : watcher_(std::make_shared<Watcher>()) {}
std::shared_ptr<Observer> KernelRecorder::observer() const { return watcher_; }
KernelRecord KernelRecorder::Result() const { return watcher_->Result(); }

void RecordHostCode(const std::set<std::string>& watched, uint64_t max_steps, HostRecord& record,
                    const std::function<void()>& work) {
  Tape own{.watched = &watched, .host = &record, .steps_left = max_steps};
  const auto finish = [&] {
    tape = nullptr;
    record.blocks.insert(own.blocks.begin(), own.blocks.end());
    record.comparisons.insert(own.comparisons.begin(), own.comparisons.end());
  };
  tape = &own;
  try {
    work();
  } catch (...) {
    finish();
    throw;
  }
  finish();
}

// The hooks, which compile/coverage_hooks.cpp has the code call.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the compiler and the linker give the names.
extern "C" {

void ascsim_reached(const char* file, unsigned line, unsigned ordinal) noexcept {
  if (tape != nullptr) ++tape->statements[{file, line, ordinal}];
}

void __wrap___sanitizer_cov_trace_pc() { NoteBlock(__builtin_return_address(0)); }

#define ASCSIM_COMPARISON_HOOKS(bytes, Type)                                                                        \
  void __wrap___sanitizer_cov_trace_cmp##bytes(Type a, Type b) { NoteIntegers(__builtin_return_address(0), a, b); } \
  void __wrap___sanitizer_cov_trace_const_cmp##bytes(Type a, Type b) {                                              \
    NoteIntegers(__builtin_return_address(0), a, b);                                                                \
  }
ASCSIM_COMPARISON_HOOKS(1, uint8_t)
ASCSIM_COMPARISON_HOOKS(2, uint16_t)
ASCSIM_COMPARISON_HOOKS(4, int32_t)
ASCSIM_COMPARISON_HOOKS(8, int64_t)
#undef ASCSIM_COMPARISON_HOOKS

// The labels follow their count and their width.
void __wrap___sanitizer_cov_trace_switch(int64_t value, const int64_t* labels) {
  for (int64_t i = 0; i < labels[0]; ++i) NoteIntegers(__builtin_return_address(0), value, labels[2 + i], i);
}

void __wrap___sanitizer_cov_trace_cmpf(float a, float b) { NoteFloats(a, b); }
void __wrap___sanitizer_cov_trace_cmpd(double a, double b) { NoteFloats(static_cast<float>(a), static_cast<float>(b)); }

int __wrap_strcmp(const char* a, const char* b) {
  NoteTexts(a, b);
  return std::strcmp(a, b);
}

int __wrap_strcasecmp(const char* a, const char* b) {
  NoteTexts(a, b);
  return strcasecmp(a, b);
}

// The two of std::string::compare.
int __wrap__ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareEPKc(const std::string& a, const char* b) {
  NoteTexts(a, b);
  return a.compare(b);
}

int __wrap__ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareERKS4_(const std::string& a,
                                                                                const std::string& b) {
  NoteTexts(a, b);
  return a.compare(b);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace ascsim::sweeps
