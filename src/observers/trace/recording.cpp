#include "observers/trace/recording.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <thread>

#include "base/align.h"
#include "isa/scalar.h"
#include "machine/core.h"
#include "machine/mute.h"

namespace ascsim::trace {
namespace {

constexpr uint64_t kMostRecordedBytes = uint64_t{2} << 30;

}  // namespace

// The serial schedule runs one core at a time, so nothing here needs a lock.
class Recorder final : public Observer {
 public:
  explicit Recorder(Recording& recording) : recording_(recording) {}

  // Pointers can change an allocation unseen. But one that another thread made may belong to that thread's own launch,
  // so it is saved only when an instruction writes it.
  void OnStart(Machine& machine) override {
    for (const auto& allocation : machine.gm().allocations()) {
      if (allocation->creator() == std::this_thread::get_id()) Save(*allocation);
    }
  }

  std::unique_ptr<CoreObserver> Watch(Core& core) override { return std::make_unique<Watcher>(*this, core); }

  void OnFinish(Machine& /*machine*/) override {
    constexpr size_t kPageBytes = 4096;  // Unchanged pages are left alone, as they may take no host memory.
    for (const auto& [allocation, bytes] : saved_) {
      for (size_t at = 0; at < bytes.size(); at += kPageBytes) {
        const size_t count = std::min(kPageBytes, bytes.size() - at);
        if (std::memcmp(allocation->data() + at, &bytes[at], count) == 0) continue;
        std::memcpy(allocation->data() + at, &bytes[at], count);
        WrittenEntry(*allocation);
      }
    }
    saved_.clear();
  }

 private:
  class Watcher final : public CoreObserver {
   public:
    Watcher(Recorder& owner, Core& core) : owner_(owner), core_(core) { kernel_output_is_muted = true; }
    ~Watcher() override { kernel_output_is_muted = false; }

    ThreadDetail DetailOfThreads(GmAllocation*, ByteRange) override { return ThreadDetail::kEachAccess; }

    void Before(const isa::Plan& plan) override {
      if (!Recording::Keeps(plan)) return;
      for (const isa::Access& access : plan.accesses) {
        if (access.kind == isa::AccessKind::kRead || access.allocation == nullptr) continue;
        owner_.Save(*access.allocation);
        owner_.WrittenEntry(*access.allocation).type = access.operand->type;
      }
      if (owner_.recording_.bytes() > kMostRecordedBytes) isa::Refuse(Code::kUnsupported, "the recording is full");
      owner_.recording_.Add(plan, core_.index(), core_.instructions());
    }

   private:
    Recorder& owner_;
    Core& core_;
  };

  void Save(const GmAllocation& allocation) {
    saved_.try_emplace(&allocation, allocation.data(), allocation.data() + allocation.with_slack().size());
  }

  Recording::Written& WrittenEntry(const GmAllocation& allocation) {
    auto& written = recording_.written_;
    const auto found = std::ranges::find(written, &allocation, &Recording::Written::allocation);
    return found != written.end() ? *found : written.emplace_back(Recording::Written{&allocation, DType::kUint8});
  }

  Recording& recording_;
  std::map<const GmAllocation*, std::vector<uint8_t>> saved_;
};

bool IsScalarRead(const isa::Plan& plan) {
  return (plan.pipe == Pipe::kScalar || isa::IsThreadAccess(plan.instruction->opcode)) && plan.accesses.size() == 1 &&
         plan.accesses[0].kind == isa::AccessKind::kRead && plan.instruction->opcode != Opcode::kLoadTiling;
}

bool Recording::Record(LaunchConfig config, const std::function<void()>& kernel) {
  soc_ = config.soc;
  config.run.threads = 1;
  config.run.check = false;
  const LaunchResult result = Machine(config, {std::make_shared<Recorder>(*this)}).Run(kernel);
  if (bytes() > kMostRecordedBytes) {
    Fail("this launch is too long to explain: its first {} instructions take {} GiB to record; run fewer blocks",
         result.instructions, kMostRecordedBytes >> 30);
  }
  return result.completed();
}

bool Recording::Keeps(const isa::Plan& plan) {
  return IsScalarRead(plan) || std::ranges::any_of(plan.accesses, [](const isa::Access& access) {
           return access.kind != isa::AccessKind::kRead;
         });
}

void Recording::Add(const isa::Plan& plan, uint32_t core, uint64_t number) {
  ByteRange writes;
  for (const isa::Access& access : plan.accesses) {
    if (access.steers) {
      const auto [table, is_new] =
          tables_.emplace(reinterpret_cast<const char*>(access.extent.begin), access.extent.size());
      table_bytes_ += is_new ? table->size() : 0;
      const uint64_t offset = access.extent.begin - plan.bases[static_cast<size_t>(access.space)];
      steerings_.push_back({entries_.size(), access.space, offset, &*table});
    }
    if (access.kind == isa::AccessKind::kRead) continue;
    const Position begin = PositionOf(plan, core, access.space, access.extent.begin * 8);
    const Position end = begin + access.extent.size() * 8;
    writes = writes.size() == 0 ? ByteRange{begin, end}
                                : ByteRange{std::min(writes.begin, begin), std::max(writes.end, end)};
  }

  // Padding can make equal registers look different, which only costs a context.
  const auto image = [](const isa::Registers& registers) {
    return std::string_view(reinterpret_cast<const char*>(&registers), sizeof(registers));
  };
  if (contexts_.empty() || contexts_.back().bases != plan.bases || contexts_.back().receiver != plan.receiver ||
      image(contexts_.back().registers) != image(plan.registers)) {
    Context& context = contexts_.emplace_back();
    std::memcpy(&context.registers, &plan.registers, sizeof(plan.registers));
    context.bases = plan.bases;
    context.receiver = plan.receiver;
  }
  entries_.push_back({number, writes, words_.size(), core, static_cast<uint32_t>(contexts_.size() - 1)});
  instruction_.assign(DivideUp(plan.definition->size, 8), 0);
  std::memcpy(instruction_.data(), plan.instruction, plan.definition->size);
  words_.insert(words_.end(), instruction_.begin(), instruction_.end());
}

uint64_t Recording::bytes() const {
  return entries_.size() * sizeof(Entry) + words_.size() * 8 + contexts_.size() * sizeof(Context) +
         steerings_.size() * sizeof(Steering) + table_bytes_;
}

// The core's memory is gone by now. A word of the instruction that points into it is pointed into ours.
void Recording::MoveToOwnMemory(Space space) {
  uintptr_t& own = own_bases_[static_cast<size_t>(space)];
  uintptr_t& base = plan_.bases[static_cast<size_t>(space)];
  if (own == 0) own = own_memories_.Poisoned(space, soc_.Capacity(space));
  for (uint64_t& word : instruction_) {
    if (word - base <= soc_.Capacity(space)) word += own - base;
  }
  base = own;
}

isa::Plan& Recording::Decode(size_t entry) {
  if (entry == decoded_) return plan_;
  decoded_ = entry;
  const Context& context = contexts_[entries_[entry].context];
  const auto word_of = [&](size_t index) {
    return index < entries_.size() ? words_.begin() + static_cast<ptrdiff_t>(entries_[index].first_word) : words_.end();
  };
  instruction_.assign(word_of(entry), word_of(entry + 1));
  plan_.soc = &soc_;
  plan_.registers = context.registers;
  plan_.bases = context.bases;
  plan_.receiver = context.receiver;
  auto steering = std::partition_point(steerings_.begin(), steerings_.end(),
                                       [&](const Steering& one) { return one.entry < entry; });
  for (; steering != steerings_.end() && steering->entry == entry; ++steering) {
    MoveToOwnMemory(steering->space);
    auto* own = reinterpret_cast<char*>(own_bases_[static_cast<size_t>(steering->space)]);
    std::ranges::copy(*steering->bytes, own + steering->offset);
  }
  try {
    isa::Decode(*reinterpret_cast<const Instruction*>(instruction_.data()), plan_);
  } catch (const isa::Refusal& refusal) {
    Fail("a recorded instruction cannot be decoded again: {}", refusal.text);
  }
  return plan_;
}

}  // namespace ascsim::trace
