#include "observers/timing/recorder.h"

#include <algorithm>
#include <utility>

#include "ascsim/kernel/mutex.h"
#include "base/names.h"
#include "chips/library.h"
#include "isa/control.h"
#include "isa/cube/load.h"
#include "isa/cube/product.h"
#include "isa/threads.h"
#include "machine/core.h"
#include "machine/pipe_order.h"

namespace ascsim::timing {
namespace {

constexpr uint32_t kEventIds = 8;
constexpr uint32_t kFirstMutexFlag = (kPipeCount + 1) * (kPipeCount + 1) * kEventIds;
constexpr uint32_t kOwnFlag = Recorder::kFirstFreeFlag - 1;  // For an event that is awaited at once.
constexpr uint32_t kScalarLineBytes = 64;
constexpr uint32_t kLongestRun = 1 << 20;
constexpr uint32_t kReadsOfAPoll = 12;  // The core gives way to others after a few more, if it flushes its cache.
constexpr size_t kMostMappedBuffers = 512;
constexpr uint64_t kLongestSign = 64;  // A write to GM of no more bytes may be a flag for another core.

constexpr size_t IndexOf(Pipe pipe) { return static_cast<size_t>(pipe); }

// Whether the event runs against the flow of data, and so hands a buffer back.
bool HandsBack(Pipe from, Pipe to, EventMaker maker) {
  switch (to) {
    case Pipe::kMte2:
      return from == Pipe::kVector || from == Pipe::kMte1 || (from == Pipe::kMte3 && maker == EventMaker::kQueue);
    case Pipe::kVector: return from == Pipe::kMte3;
    case Pipe::kMte1: return from == Pipe::kMatrix;
    case Pipe::kMatrix: return from == Pipe::kFixpipe && maker != EventMaker::kUnitFlag;
    default: return false;
  }
}

std::string_view NameOfWait(Pipe from, Pipe to) {
  static const auto kNames = [] {
    std::array<std::array<std::string, kPipeCount + 1>, kPipeCount + 1> names;
    for (size_t a = 0; a <= kPipeCount; ++a) {
      for (size_t b = 0; b <= kPipeCount; ++b)
        names[a][b] = fmt::format("WaitFlag<{}_{}>", Name(static_cast<Pipe>(a)), Name(static_cast<Pipe>(b)));
    }
    return names;
  }();
  return kNames[IndexOf(from)][IndexOf(to)];
}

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

bool IsOfRegisters(const isa::Plan& plan) {
  return plan.definition->shape.section == isa::Section::kRegister ||
         std::ranges::count(plan.accesses, Space::kRegisters, &isa::Access::space) > 0;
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

Pipe OwnPipe(Pipe pipe) { return pipe == Pipe::kAll ? Pipe::kScalar : pipe; }

}  // namespace

__attribute__((tls_model("initial-exec"))) constinit thread_local Recorder* Recorder::current_ = nullptr;

Recorder::Recorder(Core& core, Recording& recording)
    : core_(core),
      order_(core.TrackPipeOrder()),
      recording_(recording),
      costs_(chips::CostsOf(recording.soc)),
      own_(recording.spool),
      recorded_(recording.cores[core.index()]) {
  current_ = this;
}

Recorder::~Recorder() { current_ = nullptr; }

uint32_t Recorder::LineOf(Site site, std::string_view name, Pipe pipe) {
  const uint64_t mixed = reinterpret_cast<uintptr_t>(site.file()) + reinterpret_cast<uintptr_t>(name.data()) * 31 +
                         uint64_t{site.line()} * 8191 + IndexOf(pipe);
  KnownLine& known = known_lines_[(mixed * 0x9E3779B97F4A7C15 >> 32) % known_lines_.size()];
  if (known.file == site.file() && known.name == name.data() && known.line == site.line() && known.pipe == pipe)
    return known.number;
  const std::lock_guard lock(recording_.mutex);
  const auto [entry, is_new] =
      recording_.line_numbers.try_emplace({site.file(), site.line(), std::string(name), pipe}, recording_.lines.size());
  if (is_new)
    recording_.lines.push_back({ascsim::LineOf(site), std::string(name), pipe,
                                name == isa::PipeBarrier::kHeading.name && pipe != Pipe::kVector});
  known = {site.file(), name.data(), site.line(), pipe, entry->second};
  return known.number;
}

void Recorder::Write(const Step& step) {
  if (has_open_request_) EndRequest();
  own_.Write(step);
}

void Recorder::EndRequest() {
  has_open_request_ = false;
  served_.value().Write({.action = Action::kEndOfRequest});
}

void Recorder::EndRun() {
  Write({.line = run_.line,
         .issue = Cost::kScalarAccess,
         .marks = Step::kOnElements,
         .calls = std::exchange(run_.count, 0)});
}

void Recorder::Record(const Step& step) {
  if (run_.count > 0) EndRun();
  if (function_line_ != 0) EndVectorFunction();
  if (matmul_depth_ == 0 || core_.identity().kind == CoreKind::kCube) return Write(step);
  if (!has_open_request_) {
    Write({.line = step.line, .action = Action::kRequest, .pipe = Pipe::kMte3, .issue = Cost::kMatmulStepConstant});
    has_open_request_ = true;
  }
  (served_ ? *served_ : served_.emplace(recording_.spool)).Write(step);
}

void Recorder::RecordOrder(uint32_t line, Pipe from, Pipe to) {
  Record({.line = line, .action = Action::kSet, .pipe = from, .issue = Cost::kIssueEvent, .id = kOwnFlag});
  Record({.line = line, .action = Action::kWait, .pipe = to, .issue = Cost::kIssueEvent, .id = kOwnFlag});
}

uint64_t Recorder::RecordReply(uint32_t line) {
  Record({.line = line, .action = Action::kReply, .pipe = Pipe::kFixpipe});
  return ++replies_;
}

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

void Recorder::NoteBuffer(const MappedBuffer& buffer) {
  if (core_.identity().block != recording_.cores[0].identity.block || core_.identity().sub_block != 0) return;
  const std::lock_guard lock(recording_.mutex);
  std::vector<MappedBuffer>& buffers = recording_.buffers;
  if (buffers.size() < kMostMappedBuffers && std::ranges::count(buffers, buffer) == 0) buffers.push_back(buffer);
}

void Recorder::FollowAccesses(const isa::Plan& plan) {
  for (const isa::Access& access : plan.accesses) {
    const bool writes = access.kind != isa::AccessKind::kRead || plan.instruction->opcode == Opcode::kScalarReference;
    if (access.space == Space::kGm && writes &&
        (access.extent.size() <= kLongestSign || access.kind == isa::AccessKind::kAtomic))
      barriers_.OnSignal();
    if (!IsPrivate(access.space)) barriers_.OnAccess(plan.pipe, access.extent, writes);
    if (access.space != Space::kGm || access.extent.size() > kLineBytes) continue;
    const bool repeats = std::exchange(last_read_, access.extent.begin) == access.extent.begin;
    const bool is_cached = isa::IsCachedLoad(plan.instruction->opcode) &&
                           scalar_cache_[last_read_ / kScalarLineBytes % scalar_cache_.size()] != 0;
    rereads_ = repeats && !is_cached && access.kind != isa::AccessKind::kWrite ? rereads_ + 1 : 0;
    if (rereads_ != kReadsOfAPoll) continue;
    const std::lock_guard lock(recording_.mutex);
    recording_.polls_at = ascsim::LineOf(plan.instruction->site);
  }
}

void Recorder::OnEvent(const isa::Plan& plan, Pipe pipe, uint32_t flag, bool sets, EventMaker maker) {
  sets ? barriers_.OnSet(pipe, flag) : barriers_.OnWait(pipe, flag);
  if (matmul_depth_ > 0) return;
  if (flags_.size() <= flag) flags_.resize(flag + 1);
  Step step = {.action = sets ? Action::kSet : Action::kWait,
               .pipe = OwnPipe(pipe),
               .issue = maker == EventMaker::kQueue    ? Cost::kQueueCall
                        : maker == EventMaker::kKernel ? Cost::kIssueEvent
                                                       : Cost::kNone,
               .marks = static_cast<uint8_t>(maker == EventMaker::kUnitFlag ? Step::kByUnitFlag : 0),
               .id = flag};
  if (sets) {
    flags_[flag] = {pipe, seen_};
    step.line = LineOf(plan);
    return Record(step);
  }
  const Flag set = flags_[flag];
  step.line = LineOf(plan.instruction->site, NameOfWait(set.pipe, pipe), pipe);
  if (HandsBack(set.pipe, pipe, maker)) {
    if (last_waits_.size() <= step.line) last_waits_.resize(step.line + 1);
    const uint64_t last_wait = std::exchange(last_waits_[step.line], seen_);
    if (last_wait != 0 && set.time > last_wait) step.marks |= Step::kReusesBuffer;
    if (last_wait == 0) open_guards_[IndexOf(pipe)] = step.line;
  }
  Record(step);
}

void Recorder::OnControl(const isa::Plan& plan) {
  const Opcode opcode = plan.instruction->opcode;
  switch (opcode) {
    case Opcode::kSetFlag:
    case Opcode::kWaitFlag: {
      const auto& event = plan.As<ControlInstruction>();
      const uint32_t flag =
          (IndexOf(event.from) * (kPipeCount + 1) + IndexOf(event.to)) * kEventIds + event.value % kEventIds;
      return OnEvent(plan, OwnPipe(plan.pipe), flag, opcode == Opcode::kSetFlag, static_cast<EventMaker>(event.mode));
    }
    case Opcode::kLock:
    case Opcode::kUnlock: {
      const auto& mutex = plan.As<ControlInstruction>();
      const bool of_queue = static_cast<MutexUser>(mutex.mode) == MutexUser::kQueue;
      return OnEvent(plan, OwnPipe(plan.pipe), kFirstMutexFlag + mutex.value, opcode == Opcode::kUnlock,
                     of_queue ? EventMaker::kQueue : EventMaker::kKernel);
    }
    case Opcode::kPipeBarrier: {
      if (plan.pipe == Pipe::kScalar || (plan.pipe == Pipe::kVector && IsInFunction(plan.instruction->site))) return;
      const uint32_t line = LineOf(plan);
      barriers_.OnBarrier(plan.pipe, line);
      if (matmul_depth_ == 0)
        Record({.line = line, .action = Action::kBarrier, .pipe = OwnPipe(plan.pipe), .issue = Cost::kIssueEvent});
      return;
    }
    case Opcode::kFlushCache: {
      const auto& flush = plan.As<ScalarInstruction>();
      if (flush.bytes == 0) scalar_cache_ = {};
      scalar_cache_[flush.memory.address / kScalarLineBytes % scalar_cache_.size()] = 0;
      return Record({.line = LineOf(plan), .issue = Cost::kScalarAccess});
    }
    case Opcode::kStartThreads: {
      const std::lock_guard lock(recording_.mutex);
      recording_.threads_at = ascsim::LineOf(plan.instruction->site);
      return;
    }
    default:
      if (matmul_depth_ == 0 && !plan.definition->traits.crosses_cores)
        Record({.line = LineOf(plan.instruction->site, plan.name(), Pipe::kScalar), .issue = Cost::kIssueEvent});
  }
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

// The first work after a wait shows what the wait is for.
void Recorder::SettleGuards(const isa::Plan& plan) {
  const uint32_t guard = std::exchange(open_guards_[IndexOf(plan.pipe)], 0);
  const uint32_t meeting = std::exchange(open_meeting_, 0);
  const Buffer* buffer = core_.buffers().Find(plan.accesses.back().operand->owner);
  const std::lock_guard lock(recording_.mutex);
  if (guard != 0 && buffer != nullptr) recording_.lines[guard].buffer = ascsim::LineOf(buffer->sized_at);
  if (meeting == 0) return;
  std::optional<bool>& guards = recording_.lines[meeting].guards_buffer;
  guards = guards.value_or(true) && plan.instruction->opcode == Opcode::kFixpipe;
}

void Recorder::Before(const isa::Plan& plan) {
  const uint64_t unseen = core_.instructions() - std::exchange(seen_, core_.instructions()) - 1;
  if (run_.count > 0) run_.count += std::min<uint64_t>(unseen, kLongestRun);
  const isa::Shape& shape = plan.definition->shape;
  if (plan.accesses.empty()) {
    if (shape.section != isa::Section::kRegister) OnControl(plan);
    return;
  }
  if (plan.pipe == Pipe::kVector && (shape.section == isa::Section::kThreads || IsOfRegisters(plan))) return;
  if (function_line_ != 0 && !IsInFunction(plan.instruction->site)) EndVectorFunction();
  if (const PipeOrder::Outcome* outcome = order_.outcome()) {
    for (const PipeOrder::InsertedEvent& event : outcome->events) {
      barriers_.OnSet(event.from, kOwnFlag);
      barriers_.OnWait(event.to, kOwnFlag);
      if (matmul_depth_ == 0)
        RecordOrder(LineOf(plan.instruction->site, NameOfWait(event.from, event.to), event.to), event.from, event.to);
    }
  }
  FollowAccesses(plan);
  const Opcode opcode = plan.instruction->opcode;
  if (opcode == Opcode::kMatmulFetch || (matmul_depth_ > 0 && opcode != Opcode::kFixpipe)) return;
  if (open_meeting_ != 0 || open_guards_[IndexOf(plan.pipe)] != 0) SettleGuards(plan);
  if (plan.pipe == Pipe::kScalar) return OnScalarAccess(plan);
  if (plan.pipe == Pipe::kVector) return OnVectorWork(plan);
  if (shape.form != isa::Form::kProduct) return OnCopy(plan);
  const auto& product = plan.As<isa::ProductInstruction>();
  RecordProduct(LineOf(plan), Cost::kIssueCube, product.a.memory.type, product.hf32 != num::Hf32::kOff, product.m,
                product.n, product.b_depth());
}

// The loads that follow are counted when the next instruction comes.
ByteRange Recorder::UninterestingLoads(const isa::Access& load) {
  const Buffer* buffer = core_.buffers().Find(load.operand->owner);
  if (buffer == nullptr || run_.count == 0) return {};
  const ByteRange settled = isa::Intersection(order_.SettledForScalar(load), buffer->range);
  barriers_.OnAccess(Pipe::kScalar, settled, false);
  return settled;
}

uint32_t Recorder::ChannelOf(uint64_t key, const Signal* signal) {
  const std::lock_guard lock(recording_.mutex);
  const auto [entry, is_new] = recording_.channel_numbers.try_emplace(key, recording_.channels.size());
  if (is_new) recording_.channels.emplace_back();
  if (signal != nullptr)
    recording_.channels[entry->second] = {signal->senders, static_cast<uint32_t>(signal->receivers.size())};
  return entry->second;
}

void Recorder::OnSignal(const isa::Plan& plan, const Signal& signal, SyncToken token) {
  barriers_.OnSignal();
  const uint32_t line = LineOf(plan);
  const bool is_flag = plan.instruction->opcode == Opcode::kCrossCoreSet && plan.pipe != Pipe::kAll;
  if (!is_flag) Record({.line = line, .action = Action::kBarrier});
  Record({.line = line,
          .action = Action::kSignal,
          .pipe = is_flag ? plan.pipe : Pipe::kScalar,
          .issue = Cost::kIssueEvent,
          .id = ChannelOf(token.channel, &signal),
          .value = token.generation});
}

void Recorder::OnWaited(const isa::Plan& plan, SyncToken token) {
  const auto& wait = plan.As<ControlInstruction>();
  const bool is_flag = wait.opcode == Opcode::kCrossCoreWait;
  const bool holds_one_pipe = is_flag && isa::InstructionsOf(recording_.soc).signals_one_vector_core;
  const uint32_t line = LineOf(plan);
  if (is_flag && core_.identity().kind == CoreKind::kCube) open_meeting_ = line;
  Record({.line = line,
          .action = Action::kMeet,
          .pipe = holds_one_pipe ? OwnPipe(wait.from) : Pipe::kScalar,
          .issue = Cost::kIssueEvent,
          .id = ChannelOf(token.channel, nullptr),
          .value = token.generation});
}

void Recorder::OnReturn() {
  if (run_.count > 0) run_.count += std::min<uint64_t>(core_.instructions() - seen_, kLongestRun);
  Record({.action = Action::kBarrier});
  for (const Buffer& buffer : core_.buffers().all()) {
    if (buffer.whole != 0 || IsPrivate(buffer.space)) continue;
    NoteBuffer({std::string(Name(buffer.space)), static_cast<uint32_t>(buffer.range.begin),
                static_cast<uint32_t>(buffer.range.size()), recording_.soc.Capacity(buffer.space),
                ascsim::LineOf(buffer.sized_at)});
  }
  recorded_.own = own_.Finish();
  if (served_) recorded_.served = served_->Finish();
  const std::lock_guard lock(recording_.mutex);
  for (const uint32_t line : barriers_.needed()) recording_.lines[line].orders_something = true;
}

}  // namespace ascsim::timing
