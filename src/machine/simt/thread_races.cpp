#include "machine/simt/thread_races.h"

#include "isa/threads.h"

namespace ascsim::simt {
namespace {

bool IsPlain(const Touch& touch) { return touch.use == Use::kLoad || touch.use == Use::kStore; }

std::string_view VerbOf(Use use) { return Loads(use) ? "reads" : Stores(use) ? "writes" : "atomically updates"; }

const Buffer* BufferAround(Core& core, ByteRange bytes) {
  const Buffer* buffer = core.buffers().Find(core.pointers().OwnerInUb(bytes.begin));
  return buffer != nullptr && isa::Contains(buffer->range, bytes) ? buffer : nullptr;
}

}  // namespace

std::string DescribeBytes(Core& core, const GmAllocation* allocation, ByteRange bytes) {
  const Buffer* buffer = allocation == nullptr ? BufferAround(core, bytes) : nullptr;
  const uintptr_t base = allocation != nullptr ? allocation->range().begin
                         : buffer != nullptr   ? buffer->range.begin
                                               : core.Base(Space::kUb);
  return fmt::format("bytes [{}, {}) of {}", static_cast<int64_t>(bytes.begin - base),
                     static_cast<int64_t>(bytes.end - base),
                     allocation != nullptr ? "'" + allocation->name() + "'"
                     : buffer != nullptr   ? "a buffer in UB"
                                           : "UB");
}

bool ThreadRaces::OnClash(const Touch& earlier, const Touch& later, const GmAllocation* allocation, ByteRange cell) {
  Clash clash = {earlier, later, allocation, cell};
  const auto& [plain, other] = IsPlain(earlier) ? std::tie(earlier, later) : std::tie(later, earlier);
  if (Stores(plain.use) && Stores(other.use)) {
    std::memcpy(clash.old_bytes.data(), reinterpret_cast<const void*>(cell.begin), cell.size());
    stores_.push_back(clash);
    return true;
  }
  if (!IsPlain(plain)) return false;
  // A store after a fence raises a flag. And a load before asc_atomic_cas is only a guess.
  const bool is_idiom =
      plain.use == Use::kStore ? !IsPlain(other) && order_.HasFenced(plain.thread) : other.use == Use::kSwap;
  if (!is_idiom) Report(clash, other.use == Use::kPoll ? Severity::kWarning : Severity::kError);
  return false;
}

void ThreadRaces::Settle() {
  for (const Clash& clash : stores_) {
    const bool is_same =
        std::memcmp(clash.old_bytes.data(), reinterpret_cast<const void*>(clash.bytes.begin), clash.bytes.size()) == 0;
    Report(clash, is_same ? Severity::kWarning : Severity::kError, is_same ? ", with the same value" : "");
  }
  stores_.clear();
}

void ThreadRaces::Report(const Clash& clash, Severity severity, std::string_view remark) {
  // As between cores, a finding stands at the load.
  const bool blames_earlier = Loads(clash.earlier.use);
  const Touch& blamed = blames_earlier ? clash.earlier : clash.later;
  const Touch& other = blames_earlier ? clash.later : clash.earlier;
  const Site other_site = sources_.SiteOf(other.source);
  core_.Report({Code::kThreadRace, severity, sources_.SiteOf(blamed.source), other_site}, [&](Diagnostic& found) {
    const std::string name = isa::NameOfThread(blamed.thread, schedule_.threads());
    const std::string other_name = isa::NameOfThread(other.thread, schedule_.threads());
    found.text =
        fmt::format("{} {} {}, which {} {}{}, and nothing orders the two", name, VerbOf(blamed.use),
                    DescribeBytes(core_, clash.allocation, clash.bytes), other_name, VerbOf(other.use), remark);
    found.context = fmt::format("on {}, {}", core_.machine().NameOf(core_.index()), name);
    found.notes.push_back({LineOf(other_site), fmt::format("{} {} them here", other_name, VerbOf(other.use))});
    if (const Buffer* buffer = clash.allocation == nullptr ? BufferAround(core_, clash.bytes) : nullptr)
      found.notes.push_back({LineOf(buffer->sized_at), "buffer sized here"});
    found.help =
        Stores(blamed.use) && Stores(other.use)
            ? "give each thread elements of its own, or use an atomic, or put asc_syncthreads between the stores"
            : "put asc_syncthreads between them; within one warp, asc_threadfence_block or a warp call is enough";
  });
}

}  // namespace ascsim::simt
