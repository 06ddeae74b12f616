#include "observers/timing/recorder.h"

#include <algorithm>
#include <utility>

#include "base/names.h"
#include "isa/control.h"
#include "isa/cube/product.h"
#include "isa/scalar.h"
#include "machine/core.h"
#include "machine/pipe_order.h"

namespace ascsim::timing {
namespace {

constexpr uint32_t kReadsOfAPoll = 12;  // The core gives way to others after a few more, if it flushes its cache.
constexpr size_t kMostMappedBuffers = 512;
constexpr uint64_t kLongestSign = 64;  // A write to GM of no more bytes may be a flag for another core.

bool IsOfRegisters(const isa::Plan& plan) {
  return plan.definition->shape.section == isa::Section::kRegister ||
         std::ranges::count(plan.accesses, Space::kRegisters, &isa::Access::space) > 0;
}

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

uint64_t Recorder::RecordReply(uint32_t line) {
  Record({.line = line, .action = Action::kReply, .pipe = Pipe::kFixpipe});
  return ++replies_;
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
  if (order_.outcome() != nullptr) OnInsertedEvents(plan);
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
