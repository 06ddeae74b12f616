#include "observers/check/definedness.h"

#include <algorithm>

#include "isa/scalar.h"
#include "observers/check/taint.h"
#include "observers/check/wording.h"

namespace ascsim::check {
namespace {

constexpr size_t kRememberedOrigins = 64;

// So that a loop over elements, or over rows with gaps between them, seldom asks the shadow.
constexpr uint64_t kLookAheadBytes = 8192;

bool WritesGarbage(const isa::Plan& plan, const isa::Access& access) {
  return std::ranges::any_of(plan.transfers, [&](const isa::Transfer& transfer) {
    return transfer.kind == isa::Transfer::Kind::kGarbage && &plan.accesses[transfer.dst] == &access;
  });
}

// Both if they touch, and otherwise the newer.
ByteRange Joined(ByteRange older, ByteRange newer) {
  return older.begin <= newer.end && newer.begin <= older.end ? isa::Hull(older, newer) : newer;
}

bool IsAt(const SourceLine& line, Site site) { return line.line == site.line() && line.file == site.file(); }

Note OriginNote(Site site, Opcode opcode, bool writes_garbage) {
  return {LineOf(site), fmt::format(writes_garbage ? fmt::runtime("{} leaves unspecified bytes here")
                                                   : fmt::runtime("{} reads bytes here that nothing has written"),
                                    NameOf(opcode))};
}

}  // namespace

Shadow& Definedness::ShadowOf(Space space) {
  std::optional<Shadow>& shadow = shadows_[static_cast<size_t>(space)];
  if (shadow) return *shadow;
  const uintptr_t base = core_.Base(space);
  return shadow.emplace(ByteRange{base, base + core_.plan().soc->Capacity(space)});
}

ByteRange Definedness::DefinedFrom(Space space, uintptr_t address, uintptr_t limit) {
  return {address, ShadowOf(space).FirstUndefined({address, limit})};
}

void Definedness::Define(Space space, ByteRange bytes) { ShadowOf(space).Define(bytes); }

template <typename Work>
void Definedness::WithShadow(const isa::Access& access, Work&& work) {
  if (access.space != Space::kGm) {
    work(ShadowOf(access.space));
  } else if (access.allocation != nullptr) {
    GmShadow& shadow = access.allocation->shadow();
    const std::lock_guard lock(shadow.mutex);
    work(shadow.bytes);
    shadow.Refresh();
  }
}

void Definedness::RememberDefined(const isa::Access& access) {
  if (access.space == Space::kGm) return;
  ByteRange& known = KnownDefined(access);
  known = Joined(known, access.extent);
}

bool Definedness::LookUp(const Operand& operand, ByteRange extent, std::span<const isa::Access> parts) {
  constexpr size_t kFewParts = 4;
  const Shadow& shadow = ShadowOf(operand.space);
  const ByteRange run = {extent.begin, shadow.FirstUndefined({extent.begin, extent.end + kLookAheadBytes})};
  if (isa::Contains(run, extent)) {
    KnownDefined(operand) = Joined(KnownDefined(operand), run);
    return true;
  }
  return !parts.empty() && parts.size() <= kFewParts && std::ranges::all_of(parts, [&](const isa::Access& part) {
    return shadow.IsDefined({operand.address + part.extent.begin, operand.address + part.extent.end});
  });
}

ByteRange Definedness::DefinedInGm(const isa::Access& access) {
  if (IsKnownDefined(access)) return access.allocation->range();
  ByteRange run = access.extent;
  WithShadow(access, [&](const Shadow& shadow) {
    run.end = shadow.FirstUndefined({run.begin, run.end + kLookAheadBytes});
  });
  return run;
}

void Definedness::FindUndefined(const isa::Access& access) {
  WithShadow(access, [&](Shadow& shadow) {
    if (shadow.IsDefined(access.extent)) return RememberDefined(access);
    const size_t before = undefined_.size();
    // A load through a pointer is issued late, when the memory may already hold what a later store wrote.
    const bool is_late = isa::IsIssuedLate(core_.last().opcode);
    StridedSet(access).ForEachRun([&](ByteRange run) {
      is_late ? shadow.AppendUndefinedAsIs(run, undefined_) : shadow.AppendUndefined(run, undefined_);
    });
    if (access.allocation != nullptr && access.kind == isa::AccessKind::kRead && undefined_.size() > before) {
      access.allocation->shadow().tainted_bytes_were_read = true;
    }
  });
}

void Definedness::Define(const isa::Access& access, Site site) {
  WithShadow(access, [&](Shadow& shadow) {
    if (access.region.rank == 0) {
      shadow.Define(access.extent);
      RememberDefined(access);
    } else if (access.space != Space::kGm && shadow.IsDefined(access.extent)) {
      RememberDefined(access);
    } else {
      StridedSet(access).ForEachRun([&](ByteRange run) { shadow.Define(run); });
    }
    if (access.allocation == nullptr) return;
    GmShadow& gm = access.allocation->shadow();
    if (std::pair(access.extent.end, site.line()) <= std::pair(gm.furthest_write, gm.furthest_writer.line)) return;
    gm.furthest_write = access.extent.end;
    if (!IsAt(gm.furthest_writer, site)) gm.furthest_writer = LineOf(site);
  });
}

// Marks the tainted bytes that lie in the access.
void Definedness::Taint(const isa::Access& access, const Origin& origin) {
  const auto first = std::ranges::partition_point(tainted_, [&](ByteRange x) { return x.end <= access.extent.begin; });
  const auto last = std::ranges::partition_point(tainted_, [&](ByteRange x) { return x.begin < access.extent.end; });
  if (first >= last) return;
  const ByteRange hull = {first->begin, (last - 1)->end};
  WithShadow(access, [&](Shadow& shadow) {
    std::for_each(first, last, [&](ByteRange taint) { shadow.Taint(taint); });
    if (access.allocation == nullptr) return;
    const isa::Plan& plan = core_.plan();
    auto& tainting_writes = access.allocation->shadow().tainting_writes;
    const auto same =
        std::ranges::find_if(tainting_writes, [&](const auto& x) { return IsAt(x.where, plan.instruction->site); });
    GmShadow::TaintingWrite& write = same != tainting_writes.end() ? *same : tainting_writes.emplace_back();
    // The lowest address tells the story, whichever core comes first.
    if (write.hull.size() == 0 || hull.begin < write.hull.begin) {
      write = {LineOf(plan.instruction->site),
               plan.name(),
               OriginNote(origin.site, origin.opcode, origin.writes_garbage),
               {hull.begin, write.hull.end}};
    }
    write.hull.end = std::max(write.hull.end, hull.end);
  });
  for (ByteRange& known : known_) {
    if (isa::Overlap(known, hull)) known.end = std::max(known.begin, hull.begin);
  }
  const auto same = std::ranges::find_if(origins_, [&](const auto& old) { return isa::Contains(hull, old.first); });
  if (same != origins_.end()) origins_.erase(same);
  origins_.emplace_front(hull, origin);
  if (origins_.size() > kRememberedOrigins) origins_.pop_back();
}

// Nothing for a byte that was never written, or that was tainted long ago or by another core.
std::optional<Definedness::Origin> Definedness::OriginOfUndefined(const isa::Access& access, uint64_t address) {
  bool tainted = false;
  WithShadow(access, [&](const Shadow& shadow) { tainted = shadow.IsTaintedAt(address); });
  for (const auto& [hull, origin] : origins_) {
    if (tainted && isa::Contains(hull, {address, address + 1})) return origin;
  }
  return std::nullopt;
}

void Definedness::Update(const isa::Plan& plan) {
  const Instruction& instruction = *plan.instruction;
  if (instruction.opcode == Opcode::kScalarReference) return;
  undefined_.clear();
  tainted_.clear();
  const isa::Access* first_undefined = nullptr;
  for (const isa::Access& access : plan.accesses) {
    if (access.kind == isa::AccessKind::kWrite || IsKnownDefined(access)) continue;
    FindUndefined(access);
    if (first_undefined == nullptr && !undefined_.empty()) first_undefined = &access;
  }

  Origin origin = {instruction.site, instruction.opcode, false};
  if (first_undefined != nullptr) {
    const bool is_for_cpp = plan.pipe == Pipe::kScalar || isa::IsThreadAccess(instruction.opcode);
    const bool updates = instruction.opcode == Opcode::kThreadAtomic;
    if (plan.transfers.empty() && plan.definition->lanes == nullptr && is_for_cpp && !updates) {
      ReportLoad(plan, *first_undefined, {0, instruction.site, instruction.opcode});
      if (instruction.opcode == Opcode::kThreadSwap) Define(*first_undefined, instruction.site);
      return;
    }
    origin = OriginOfUndefined(*first_undefined, undefined_[0].begin).value_or(origin);
    Coalesce(undefined_);
    PropagateTaint(plan, undefined_, tainted_);
    if (updates) tainted_ = undefined_;
  }
  bool has_garbage = false;
  for (const isa::Access& access : plan.accesses) {
    if (access.kind != isa::AccessKind::kWrite) continue;
    if (WritesGarbage(plan, access)) {
      has_garbage = true;
    } else if (!IsKnownDefined(access)) {
      Define(access, instruction.site);
    }
  }
  for (const isa::Access& access : plan.accesses) {
    if (access.kind != isa::AccessKind::kRead && !tainted_.empty()) Taint(access, origin);
  }
  for (const isa::Access& access : plan.accesses) {
    if (!has_garbage || !WritesGarbage(plan, access)) continue;
    tainted_.clear();
    StridedSet(access).ForEachRun([&](ByteRange run) { tainted_.push_back(run); });
    Coalesce(tainted_);
    Taint(access, {instruction.site, instruction.opcode, true});
  }
}

void Definedness::Spoil(const isa::Plan& plan, std::vector<ByteRange> results) {
  tainted_ = std::move(results);
  Coalesce(tainted_);
  for (const isa::Access& access : plan.accesses) {
    if (access.kind != isa::AccessKind::kRead) Taint(access, {plan.instruction->site, plan.instruction->opcode, true});
  }
}

void Definedness::OnSend(Parcel& parcel) {
  const isa::Plan& plan = core_.plan();
  const uintptr_t base = core_.Base(parcel.space);
  std::vector<ByteRange> undefined;
  for (const ByteRange run : parcel.runs)
    ShadowOf(parcel.space).AppendUndefinedAsIs({base + run.begin, base + run.end}, undefined);
  if (undefined.empty()) return;
  const Origin origin = OriginOfUndefined(plan.accesses.back(), undefined[0].begin)
                            .value_or(Origin{plan.instruction->site, plan.instruction->opcode, false});
  for (ByteRange& run : undefined) run = {run.begin - base, run.end - base};
  Coalesce(undefined);
  parcel.notes.emplace_back(UndefinedInParcel{std::move(undefined), origin});
}

void Definedness::OnArrival(const Parcel& parcel) {
  const uintptr_t base = core_.Base(parcel.space);
  Shadow& shadow = ShadowOf(parcel.space);
  for (const ByteRange run : parcel.runs) shadow.Define({base + run.begin, base + run.end});
  const auto* undefined = parcel.NoteOf<UndefinedInParcel>();
  if (undefined == nullptr) return;
  for (const ByteRange run : undefined->offsets) shadow.Taint({base + run.begin, base + run.end});
  known_.fill({});
  origins_.emplace_front(ByteRange{base + undefined->offsets.front().begin, base + undefined->offsets.back().end},
                         undefined->origin);
  if (origins_.size() > kRememberedOrigins) origins_.pop_back();
}

void Definedness::OnReference(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp) {
  if (IsKnownDefined(access)) return;
  if (access.kind == isa::AccessKind::kRead) {
    undefined_.clear();
    WithShadow(access, [&](Shadow& shadow) { shadow.AppendUnwritten(access.extent, undefined_); });
    if (!undefined_.empty()) return ReportLoad(plan, access, stamp);
  }
  // A tainted byte that looks unchanged may have been assigned the value that it had.
  Define(access, stamp.site);
}

void Definedness::ReportLoad(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp) {
  core_.Report({Code::kUninitialized, Severity::kWarning, stamp.site}, [&](Diagnostic& found) {
    const std::optional<Origin> origin = OriginOfUndefined(access, undefined_[0].begin);
    bool tainted = false;
    WithShadow(access, [&](const Shadow& shadow) { tainted = shadow.IsTaintedAt(undefined_[0].begin); });
    found.text = fmt::format("{} reads {}, which {}", NameOf(stamp.opcode), Describe(plan, access, undefined_[0]),
                             tainted ? "hold an undefined value" : "nothing has written");
    found.context = core_.Whereabouts(undefined_[0].begin);
    if (origin) found.notes.push_back(OriginNote(origin->site, origin->opcode, origin->writes_garbage));
    NoteBuffer(core_, *access.operand, found);
    found.help = stamp.opcode == Opcode::kLoadTiling
                     ? "a kernel's parameters come in the order inputs, outputs, workspace, tiling"
                     : "write the bytes first; on a device they hold whatever an earlier kernel left";
  });
}

}  // namespace ascsim::check
