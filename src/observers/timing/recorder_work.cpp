// The steps of arithmetic, copies and scalar accesses.
#include <algorithm>
#include <utility>

#include "chips/library.h"
#include "isa/cube/load.h"
#include "isa/scalar.h"
#include "machine/core.h"
#include "observers/timing/recorder.h"

namespace ascsim::timing {
namespace {

Cost RateInto(Space space) {
  switch (space) {
    case Space::kL0A: return Cost::kToL0A;
    case Space::kL0B: return Cost::kToL0B;
    case Space::kBiasTable:
    case Space::kFixBuffer:
    case Space::kScalesA:
    case Space::kScalesB: return Cost::kToTable;
    default: return Cost::kBetweenLocal;
  }
}

// As the device asks GM for them, where the footprint has smaller pieces.
isa::Region BurstsOf(const isa::Plan& plan, const isa::Access& access) {
  if (plan.instruction->opcode == Opcode::kNdToNz) {
    const auto& copy = plan.As<isa::NdToNzInstruction>();
    const auto size = static_cast<int64_t>(ByteSize(copy.src.type, 1));
    const auto [length, count] =
        copy.from_columns ? std::pair(copy.rows, copy.columns) : std::pair(copy.columns, copy.rows);
    const bool has_gaps = copy.src_row_stride != length;
    return {copy.src.address,
            static_cast<uint64_t>(length * size * (has_gaps ? 1 : count)),
            2,
            {{{has_gaps ? count : 1, copy.src_row_stride * size}, {copy.matrices, copy.src_matrix_stride * size}}}};
  }
  // The unit for copies along several axes has a cache, so neighbouring elements share a request.
  isa::Region region = access.region;
  for (isa::Axis& axis : std::span(region.axes.data(), region.rank)) {
    if (plan.instruction->opcode != Opcode::kMultiCopy || axis.stride < 0 || axis.stride >= kLineBytes) continue;
    region.bytes += (std::exchange(axis.count, 1) - 1) * axis.stride;
  }
  return region;
}

}  // namespace

void Recorder::RecordProduct(uint32_t line, Cost issue, DType factor, bool hf32, uint32_t m, uint32_t n, uint32_t k) {
  const uint64_t depth = RoundUp(k, isa::FractalWidth(factor)) / costs_.DepthOfProduct(factor, hf32);
  recorded_.cube_operations += 2.0 * m * n * k;
  Record({.line = line,
          .pipe = Pipe::kMatrix,
          .issue = issue,
          .head = Cost::kMmadHead,
          .latency = Cost::kMmadLatency,
          .amount = static_cast<float>(DivideUp(m, isa::kFractalRows) * DivideUp(n, isa::kFractalRows) * depth)});
}

void Recorder::RecordTransfer(Step step, const isa::Access& access) {
  step.action = Action::kTransfer;
  const bool writes = access.kind != isa::AccessKind::kRead;
  if (writes) step.marks |= Step::kWrites;
  const auto hint = std::ranges::find(hints_, access.operand->owner, &CacheHint::tensor);
  if (hint != hints_.end() && (writes ? hint->writes_bypass : hint->reads_bypass)) step.marks |= Step::kBypassesL2;

  const GmView& gm = core_.machine().gm();
  const GmAllocation* allocation = access.space == Space::kGm ? gm.Near(access.region.address) : nullptr;
  step.id = Step::kAlwaysInL2;
  uintptr_t origin = access.extent.begin;
  if (allocation != nullptr && isa::Contains(allocation->with_slack(), access.extent)) {
    const auto [entry, is_new] = allocations_.try_emplace(allocation);
    if (is_new) {
      const auto& all = gm.allocations();
      entry->second = std::ranges::find(all, allocation, &std::shared_ptr<GmAllocation>::get) - all.begin();
    }
    step.id = entry->second;
    origin = allocation->range().begin;
  }

  // A step has two axes, so further ones make further steps.
  isa::Region outer = access.region;
  step.bytes = std::min<uint64_t>(outer.bytes, UINT32_MAX);
  const uint32_t inner = std::min(outer.rank, 2U);
  for (uint32_t i = 0; i < inner; ++i) {
    step.runs[i] = outer.axes[i].count;
    step.strides[i] = outer.axes[i].stride;
  }
  std::shift_left(outer.axes.begin(), outer.axes.begin() + outer.rank, inner);
  outer.rank -= inner;
  outer.ForEachRun([&](uintptr_t address) {
    step.value = address - origin;
    Record(step);
    step.issue = step.head = Cost::kNone;
  });
}

void Recorder::SetCacheHint(uintptr_t tensor, bool of_reads, bool of_writes, bool bypasses) {
  auto* hint = std::ranges::find(hints_, tensor, &CacheHint::tensor);
  if (hint == hints_.end()) hint = &(hints_[next_hint_++ % hints_.size()] = {tensor});
  if (of_reads) hint->reads_bypass = bypasses;
  if (of_writes) hint->writes_bypass = bypasses;
}

void Recorder::NoteRegisterCall(const RegisterUse& use, Site site) {
  if (function_line_ == 0) {
    function_line_ = LineOf(site, "vector function", Pipe::kVector);
    function_site_ = site;
  }
  function_.arithmetic += use.arithmetic;
  function_.loads += use.loads;
  function_.stores += use.stores;
  function_.stall += use.stall;
  recorded_.vector_operations += use.elements;
}

bool Recorder::IsInFunction(Site site) const {
  return function_line_ != 0 && site.line() == function_site_.line() && site.file() == function_site_.file();
}

// Its arithmetic and its accesses run beside each other, so the longer decides.
void Recorder::EndVectorFunction() {
  const uint32_t line = std::exchange(function_line_, 0);
  if (line == 0) return;
  const RegisterUse use = std::exchange(function_, {});
  const float accesses = std::max(use.stores, (use.loads + use.stores) / static_cast<float>(costs_.banks.ports));
  const float least = std::max(use.arithmetic / static_cast<float>(costs_.vector_units), accesses);
  const uintptr_t ub = core_.Base(Space::kUb);
  barriers_.OnAccess(Pipe::kVector, {ub, ub + recording_.soc.Capacity(Space::kUb)}, true);
  Record({.line = line,
          .pipe = Pipe::kVector,
          .issue = Cost::kIssueVector,
          .head = Cost::kVectorHead,
          .amount = least,
          .stall = std::max(0.0F, accesses + use.stall - least)});
}

void Recorder::OnScalarAccess(const isa::Plan& plan) {
  const isa::Access& access = plan.accesses[0];
  const Opcode opcode = plan.instruction->opcode;
  if (run_.count == 0) run_.line = LineOf(plan);
  // Accesses through pointers come as runs of bytes, whose elements are not known.
  uint64_t count = isa::IsIssuedLate(opcode) ? DivideUp(access.region.bytes, sizeof(uint32_t)) : 1;
  if (access.region.rank > 0) count *= access.region.axes[0].count;
  run_.count += std::min<uint64_t>(count, kLongestRun);
  if (run_.count >= kLongestRun) EndRun();
  if (access.space != Space::kGm) return;

  const bool is_cached = isa::IsCachedLoad(opcode) || isa::IsCachedStore(opcode) || opcode == Opcode::kLoadTiling;
  access.region.ForEachRun([&](uintptr_t address) {
    for (uintptr_t at = address / kScalarLineBytes; at * kScalarLineBytes < address + access.region.bytes; ++at) {
      if (is_cached && std::exchange(scalar_cache_[at % scalar_cache_.size()], at) == at) continue;
      isa::Access fill = access;
      fill.region = {at * kScalarLineBytes, kScalarLineBytes, 0};
      fill.extent = fill.region.Extent();
      fill.kind = isa::AccessKind::kRead;
      RecordTransfer({.line = LineOf(plan), .marks = Step::kOnElements}, fill);
    }
  });
}

void Recorder::OnVectorWork(const isa::Plan& plan) {
  if (plan.instruction->opcode != Opcode::kClobber && recording_.soc.architecture->library->loops_over_registers &&
      std::ranges::any_of(plan.accesses, IsPrivate, &isa::Access::space))
    return NoteRegisterCall(RegisterUseOf(plan, costs_), plan.instruction->site);
  if (IsLeftOut(plan)) return;
  VectorWork work;
  uint8_t marks = 0;
  if (const VectorInstruction* call = LanesOf(plan)) {
    if (call->lanes.kind == Lanes::Kind::kCount) marks = Step::kSetsMask;
    const auto pack = [](const Operand& operand) {
      return operand.address ^ uint64_t { operand.block_stride } << 48 ^ uint64_t { operand.repeat_stride } << 32;
    };
    const uint64_t kind = static_cast<uint64_t>(call->opcode) | static_cast<uint64_t>(call->dst.type) << 16 |
                          static_cast<uint64_t>(call->src0.type) << 24 | static_cast<uint64_t>(call->lanes.kind) << 32 |
                          uint64_t{plan.registers.counter_mode} << 40 | uint64_t{call->mode} << 48;
    const std::array<uint64_t, 8> key = {kind,
                                         pack(call->dst),
                                         pack(call->src0),
                                         pack(call->src1),
                                         call->lanes.low,
                                         call->lanes.repeats,
                                         plan.registers.mask.Word(0),
                                         plan.registers.mask.Word(1)};
    const uint64_t mixed = key[0] + 3 * key[1] + 5 * key[2] + 7 * key[3] + key[4];
    KnownWork& known = known_work_[(mixed * 0x9E3779B97F4A7C15 >> 32) % known_work_.size()];
    if (known.key != key) known = {key, WorkOf(plan, costs_)};
    work = known.work;
  } else {
    work = WorkOf(plan, costs_);
  }
  recorded_.vector_operations += work.elements;
  Record({.line = LineOf(plan),
          .pipe = Pipe::kVector,
          .issue = Cost::kIssueVector,
          .marks = marks,
          .head = Cost::kVectorHead,
          .amount = work.cycles,
          .stall = work.stall});
}

void Recorder::OnCopy(const isa::Plan& plan) {
  const bool is_fixpipe = plan.instruction->opcode == Opcode::kFixpipe;
  const Pipe pipe = is_fixpipe ? Pipe::kFixpipe : plan.pipe;
  Step step = {.line = LineOf(plan.instruction->site, plan.name(), pipe),
               .pipe = pipe,
               .issue = is_fixpipe || pipe == Pipe::kMte1 ? Cost::kIssueCube : Cost::kIssueCopy,
               .head = Cost::kCopyHead};
  Space destination = Space::kUb;
  uint64_t written = 0;
  for (const isa::Access& access : plan.accesses) {
    if (access.kind == isa::AccessKind::kRead) continue;
    destination = access.space;
    written += BytesOf(access.region);
  }
  if (destination != Space::kUb) step.marks = Step::kIntoL1;
  if (std::exchange(next_copy_bypasses_, false)) step.marks |= Step::kBypassesL2;
  bool reaches_gm = false;
  for (isa::Access access : plan.accesses) {
    if (access.space != Space::kGm) continue;
    access.region = BurstsOf(plan, access);
    access.extent = access.region.Extent();
    RecordTransfer(step, access);
    step.issue = step.head = Cost::kNone;
    reaches_gm = true;
    if (plan.instruction->opcode == Opcode::kNdToNz) break;  // Its bursts are all of them.
  }
  if (reaches_gm) return;
  step.marks = 0;
  step.head = Cost::kLoadHead;
  step.rate = RateInto(destination);
  step.latency = Cost::kLoadLatency;
  step.amount = static_cast<float>(written);
  Record(step);
}

}  // namespace ascsim::timing
