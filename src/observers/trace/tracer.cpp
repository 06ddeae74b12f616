#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "ascsim/trace.h"
#include "base/names.h"
#include "base/text.h"
#include "isa/element.h"
#include "machine/core.h"
#include "numerics/elements.h"
#include "numerics/measure.h"
#include "observers/trace/filters.h"
#include "observers/trace/trace_entry.h"
#include "observers/trace/words.h"

namespace ascsim {
namespace trace {
namespace {

std::string DetailOf(const isa::Plan& plan) {
  return plan.definition->detail != nullptr ? plan.definition->detail(plan) : "";
}

std::string EntryText(const TraceEntry& entry) {
  std::string text = fmt::format("core {} #{} {}: {}{}{} on PIPE_{}", entry.core, entry.number, ShortLine(entry.where),
                                 entry.name, entry.detail.empty() ? "" : " ", entry.detail, Name(entry.pipe));
  if (entry.scalar) text += ", scalar " + Describe(*entry.scalar);
  for (const TracedOperand& operand : entry.operands) {
    text += fmt::format("\n    {:<6} {}{:+}, {} bytes", operand.access, Printable(operand.memory), operand.offset,
                        operand.bytes);
    if (operand.span != operand.bytes) text += fmt::format(" within {}", operand.span);
    if (!operand.buffer.empty()) text += ", buffer " + operand.buffer;
    if (operand.values.empty()) continue;
    text += fmt::format(", {}", KernelName(operand.type));
    for (const uint64_t bits : operand.values) text += ' ' + FormatValue(operand.type, bits);
    if (ByteSize(operand.type, operand.values.size()) < operand.bytes) text += " ...";
  }
  return text + '\n';
}

class TracingObserver final : public Observer {
 public:
  TracingObserver(const TraceOptions& options, std::function<void(std::string_view)> write)
      : options_(options), cores_(options.cores), write_(std::move(write)) {
    for (const std::string& line : options.lines) lines_.push_back(LinePattern::Parse(line));
    for (const std::string& buffer : options.buffers) {
      if (const auto line = LinePattern::Read(buffer); line && line->first > 0) buffer_lines_.push_back(*line);
    }
  }

  void OnStart(Machine& /*machine*/) override { ++launches_; }

  std::unique_ptr<CoreObserver> Watch(Core& core) override {
    return cores_.Passes(core.identity()) ? std::make_unique<Watcher>(*this, core) : nullptr;
  }

  uint64_t listed() const { return listed_; }

 private:
  class Watcher final : public CoreObserver {
   public:
    Watcher(TracingObserver& owner, Core& core) : owner_(owner), core_(core) {}

    void Before(const isa::Plan& plan) override {
      is_pending_ = false;
      if (!Passes(plan)) return;
      entry_ = {owner_.launches_,     CoreWord(core_.identity()),
                core_.instructions(), LineOf(plan.instruction->site),
                plan.name(),          plan.pipe,
                DetailOf(plan)};
      if (plan.scalar.type != DType::kOpaque)
        entry_.scalar = {plan.scalar.type, plan.scalar.bits & num::AllBits(plan.scalar.type)};
      AddOperands(plan, true);
      // A wait that never ends has no After.
      is_pending_ = !plan.accesses.empty();
      if (!is_pending_) owner_.Write(entry_);
    }

    void After(const isa::Plan& plan) override {
      if (!is_pending_) return;
      AddOperands(plan, false);
      owner_.Write(entry_);
    }

   private:
    const Buffer* BufferOf(const isa::Access& access) const {
      return access.space == Space::kGm ? nullptr : core_.buffers().Find(access.operand->owner);
    }

    static std::string_view MemoryOf(const isa::Access& access) {
      return access.allocation != nullptr ? AllocationWord(access.allocation->name()) : MemoryWord(access.space);
    }

    bool Passes(const isa::Plan& plan) const {
      const auto any_matches = [](const std::vector<LinePattern>& patterns, Site site) {
        return std::ranges::any_of(patterns, [&](const LinePattern& pattern) { return pattern.Matches(site); });
      };
      if (!owner_.lines_.empty() && !any_matches(owner_.lines_, plan.instruction->site)) return false;
      const std::vector<std::string>& names = owner_.options_.buffers;
      return names.empty() || std::ranges::any_of(plan.accesses, [&](const isa::Access& access) {
               const Buffer* buffer = BufferOf(access);
               return std::ranges::count(names, MemoryOf(access)) +
                              std::ranges::count(names, MemoryWord(access.space)) >
                          0 ||
                      (buffer != nullptr && any_matches(owner_.buffer_lines_, buffer->sized_at));
             });
    }

    // The accesses of one operand, which a mask or padding has split, are shown as one.
    void AddOperands(const isa::Plan& plan, bool reads) {
      std::vector<const Operand*> done;
      for (const isa::Access& access : plan.accesses) {
        if ((access.kind == isa::AccessKind::kRead) != reads || std::ranges::count(done, access.operand) > 0) continue;
        done.push_back(access.operand);
        entry_.operands.push_back(OperandOf(plan, access));
      }
    }

    TracedOperand OperandOf(const isa::Plan& plan, const isa::Access& first) const {
      constexpr std::string_view kAccessWords[] = {"read", "write", "atomic"};
      TracedOperand operand{
          kAccessWords[static_cast<size_t>(first.kind)], std::string(MemoryOf(first)), {}, first.operand->type};
      if (const Buffer* buffer = BufferOf(first)) operand.buffer = ShortLine(LineOf(buffer->sized_at));
      ByteRange extent = first.extent;
      for (const isa::Access& access : plan.accesses) {
        if (access.operand != first.operand || access.kind != first.kind) continue;
        extent = {std::min(extent.begin, access.extent.begin), std::max(extent.end, access.extent.end)};
        uint64_t bytes = access.region.bytes;
        for (uint32_t i = 0; i < access.region.rank; ++i)
          bytes *= access.region.axes[i].stride == 0 ? 1 : access.region.axes[i].count;
        operand.bytes += bytes;
      }
      operand.span = extent.size();
      operand.bytes = std::min(operand.bytes, operand.span);
      // Outside an allocation an address would differ from run to run.
      const uintptr_t base = first.space != Space::kGm     ? plan.bases[static_cast<size_t>(first.space)]
                             : first.allocation != nullptr ? first.allocation->range().begin
                                                           : first.operand->address;
      operand.offset = static_cast<int64_t>(extent.begin - base);
      if (operand.type != DType::kOpaque) AddValues(plan, first, operand.values);
      return operand;
    }

    void AddValues(const isa::Plan& plan, const isa::Access& access, std::vector<uint64_t>& values) const {
      const auto width = static_cast<uint8_t>(BitWidth(access.operand->type));
      access.region.ForEachRun([&](uintptr_t run) {
        for (uint64_t bit = 0; bit + width <= access.region.bytes * 8 && values.size() < owner_.options_.values;
             bit += width) {
          values.push_back(isa::LoadElement(plan, {access.space, access.operand->type, width, run * 8 + bit}));
        }
      });
    }

    TracingObserver& owner_;
    Core& core_;
    TraceEntry entry_{};
    bool is_pending_ = false;
  };

  void Write(const TraceEntry& entry) {
    std::string text = options_.json ? FormatJson(entry) : EntryText(entry);
    const std::lock_guard lock(mutex_);
    if (!options_.json && entry.launch != std::exchange(last_launch_, entry.launch))
      text.insert(0, fmt::format("launch {}\n", entry.launch));
    ++listed_;
    write_(text);
  }

  const TraceOptions options_;
  const CoreFilter cores_;
  std::vector<LinePattern> lines_;
  std::vector<LinePattern> buffer_lines_;
  const std::function<void(std::string_view)> write_;
  std::atomic<uint64_t> launches_ = 0;
  std::atomic<uint64_t> listed_ = 0;
  std::mutex mutex_;
  uint64_t last_launch_ = 1;
};

}  // namespace
}  // namespace trace

Tracer::Tracer(const TraceOptions& options, std::function<void(std::string_view)> write)
    : observer_(std::make_shared<trace::TracingObserver>(options, std::move(write))) {}

uint64_t Tracer::listed() const { return static_cast<const trace::TracingObserver&>(*observer_).listed(); }

}  // namespace ascsim
