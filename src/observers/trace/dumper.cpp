#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

#include "ascsim/tensor.h"
#include "ascsim/trace.h"
#include "base/files.h"
#include "base/text.h"
#include "machine/core.h"
#include "observers/trace/filters.h"

namespace ascsim {
namespace trace {
namespace {

class DumpingObserver final : public Observer {
 public:
  DumpingObserver(const std::vector<std::string>& lines, const std::vector<std::string>& cores,
                  std::filesystem::path folder)
      : cores_(cores), folder_(std::move(folder)) {
    for (const std::string& line : lines) {
      const std::optional<LinePattern> pattern = LinePattern::Read(line);
      if (!pattern || pattern->first != pattern->last)
        Fail("'{}' does not name a line to dump; write FILE:LINE", Printable(line));
      lines_.push_back(*pattern);
    }
    has_written_.resize(lines_.size());
  }

  std::unique_ptr<CoreObserver> Watch(Core& core) override {
    return cores_.Passes(core.identity()) ? std::make_unique<Watcher>(*this, CoreWord(core.identity())) : nullptr;
  }

  std::vector<std::filesystem::path> Files() {
    const std::lock_guard lock(mutex_);
    if (!failure_.empty()) throw Error(failure_);
    for (size_t i = 0; i < lines_.size(); ++i) {
      if (!has_written_[i]) {
        Fail("no instruction at {}:{} wrote memory; a trace of that file shows the lines that do",
             Printable(lines_[i].file), lines_[i].first);
      }
    }
    return files_;
  }

 private:
  // A visit is an unbroken run of instructions at the line. A library call is many instructions and also writes its
  // scratch space, so the line's tensor is what the visit wrote where its last instruction did.
  class Watcher final : public CoreObserver {
   public:
    Watcher(DumpingObserver& owner, std::string core) : owner_(owner), core_(std::move(core)) {}
    ~Watcher() override { EndVisit(); }  // Also after a fault.

    void Before(const isa::Plan& plan) override {
      const auto& lines = owner_.lines_;
      const size_t line =
          std::ranges::find_if(lines, [&](const LinePattern& one) { return one.Matches(plan.instruction->site); }) -
          lines.begin();
      if (line != line_) EndVisit();
      line_ = line;
    }

    void After(const isa::Plan& plan) override {
      if (line_ == owner_.lines_.size()) return;
      for (const isa::Access& access : plan.accesses) {
        if (access.kind == isa::AccessKind::kRead || IsGarbage(plan, access)) continue;
        const Destination destination = {access.space, access.operand->owner, access.operand->type};
        if (!last_ || (!IsPrivate(access.space) && access.space != Space::kResults)) last_ = destination;
        const ByteRange reachable = access.space == Space::kGm ? access.reachable : access.extent;
        access.region.ForEachRun([&](uintptr_t run) {
          written_[destination].push_back(
              {std::max<uint64_t>(run, reachable.begin), std::min(run + access.region.bytes, reachable.end)});
        });
      }
    }

   private:
    using Destination = std::tuple<Space, uint64_t, DType>;

    static bool IsGarbage(const isa::Plan& plan, const isa::Access& access) {
      return std::ranges::any_of(plan.transfers, [&](const isa::Transfer& transfer) {
        return transfer.kind == isa::Transfer::Kind::kGarbage && &plan.accesses[transfer.dst] == &access;
      });
    }

    void EndVisit() {
      if (last_) owner_.Save(line_, core_, std::get<DType>(*last_), written_[*last_]);
      last_.reset();
      written_.clear();
    }

    DumpingObserver& owner_;
    const std::string core_;
    size_t line_ = 0;
    std::optional<Destination> last_;
    std::map<Destination, std::vector<ByteRange>> written_;
  };

  // Each byte once, in the order of addresses.
  static Tensor Gather(DType type, std::vector<ByteRange>& ranges) {
    std::ranges::sort(ranges, {}, &ByteRange::begin);
    std::vector<uint8_t> bytes;
    uint64_t done = 0;
    for (const ByteRange range : ranges) {
      const uint64_t first = std::max(range.begin, done);
      if (first >= range.end) continue;
      bytes.insert(bytes.end(), reinterpret_cast<const uint8_t*>(first), reinterpret_cast<const uint8_t*>(range.end));
      done = range.end;
    }
    if (type == DType::kOpaque || bytes.size() * 8 % BitWidth(type) != 0) type = DType::kUint8;
    Tensor tensor(type, {static_cast<int64_t>(bytes.size() * 8 / BitWidth(type))});
    std::ranges::copy(bytes, tensor.data());
    return tensor;
  }

  // It runs inside the kernel, which no exception may pass through.
  void Save(size_t line, const std::string& core, DType type, std::vector<ByteRange>& ranges) noexcept {
    const std::lock_guard lock(mutex_);
    if (!failure_.empty()) return;
    try {
      const std::string stem = fmt::format("{}_{}_core{}", std::filesystem::path(lines_[line].file).filename().string(),
                                           lines_[line].first, core);
      files_.push_back(folder_ / fmt::format("{}_{}.npy", stem, visits_[stem]++));
      CheckReplaceableFile(files_.back(), "an earlier dump",
                           [](std::string_view old) { return old.starts_with("\x93NUMPY"); });
      SaveTensor(files_.back(), Gather(type, ranges));
      has_written_[line] = true;
    } catch (const std::exception& error) {
      failure_ = error.what();
    }
  }

  const CoreFilter cores_;
  const std::filesystem::path folder_;
  std::vector<LinePattern> lines_;
  std::mutex mutex_;
  std::vector<bool> has_written_;
  std::map<std::string, uint64_t> visits_;
  std::vector<std::filesystem::path> files_;
  std::string failure_;
};

}  // namespace
}  // namespace trace

Dumper::Dumper(const std::vector<std::string>& lines, const std::vector<std::string>& cores,
               std::filesystem::path folder)
    : observer_(std::make_shared<trace::DumpingObserver>(lines, cores, std::move(folder))) {}

std::vector<std::filesystem::path> Dumper::Files() const {
  return static_cast<trace::DumpingObserver&>(*observer_).Files();
}

}  // namespace ascsim
