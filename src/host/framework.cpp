#include "host/framework.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <utility>

#include "ascsim/report.h"
#include "base/fail.h"
#include "host/program.h"
#include "host/streams.h"
#include "machine/gm_allocation.h"
#include "observers/check/outputs.h"

namespace ascsim::framework {
namespace {

struct FrameworkState {
  std::atomic<const Listener*> listener = nullptr;
  std::mutex mutex;
  std::map<const void*, TensorForm> forms;
  std::set<const void*> default_streams;
};

// Never destroyed: tensors may be freed by the destructor of a global.
FrameworkState& TheFramework() {
  static auto* state = new FrameworkState;
  return *state;
}

struct HeldFindings {
  // A thread may end before it calls the device again.
  ~HeldFindings() { PrintDiagnostics(list, false); }

  std::vector<Diagnostic> list;
};

thread_local HeldFindings held_findings;

std::optional<TensorForm> FormFor(size_t bytes, const char* dtype, const Shape& shape) {
  if (dtype == nullptr) return std::nullopt;
  try {
    TensorForm form = {ParseDType(dtype), shape};
    if (ByteSize(form.dtype, ElementCount(shape)) == bytes) return form;
  } catch (const Error&) {
    // No kernel has this type, so it is taken for bytes.
  }
  return std::nullopt;
}

// With more axes than a set holds, the outer ones give a set each.
std::vector<StridedSet> BytesOf(const View& view) {
  const auto first = reinterpret_cast<uintptr_t>(view.first);
  std::vector<isa::Axis> axes;
  for (size_t i = 0; i < view.rank; ++i) {
    if (view.sizes[i] == 0) return {};
    const auto stride = static_cast<int64_t>(view.strides[i] * view.element_bytes);
    if (view.sizes[i] > 1 && stride > 0) axes.push_back({static_cast<uint64_t>(view.sizes[i]), stride});
  }
  std::ranges::sort(axes, {}, &isa::Axis::stride);
  std::vector<StridedSet> sets = {StridedSet(ByteRange{first, first + view.element_bytes})};
  for (const isa::Axis axis : axes) {
    if (sets.size() == 1 && sets[0].Repeat(axis)) continue;
    const size_t count = sets.size();
    for (uint64_t step = 1; step < axis.count; ++step) {
      for (size_t i = 0; i < count; ++i) {
        StridedSet moved = sets[i];
        moved.begin += step * axis.stride;
        moved.end += step * axis.stride;
        sets.push_back(moved);
      }
    }
  }
  return sets;
}

template <class Visit>
void ForEachRunIn(const GlobalBuffer& buffer, const std::vector<StridedSet>& sets, Visit visit) {
  if (buffer.allocation().shadow().complete) return;
  const ByteRange whole = buffer.allocation().range();
  for (const StridedSet& set : sets) {
    set.ForEachRun([&](ByteRange run) {
      visit(ByteRange{std::min(run.begin, whole.end) - whole.begin, std::min(run.end, whole.end) - whole.begin});
    });
  }
}

}  // namespace

void Attach(Listener listener) { TheFramework().listener = new Listener(std::move(listener)); }
bool IsAttached() { return TheFramework().listener != nullptr; }

void Hold(const std::vector<Diagnostic>& diagnostics) {
  held_findings.list.insert(held_findings.list.end(), diagnostics.begin(), diagnostics.end());
}

void Deliver() {
  if (IsAttached() && !held_findings.list.empty()) (*TheFramework().listener)(std::exchange(held_findings.list, {}));
}

void AddDefaultStream(void* stream) {
  const std::lock_guard lock(TheFramework().mutex);
  TheFramework().default_streams.insert(stream);
}

bool IsDefaultStream(const void* stream) {
  const std::lock_guard lock(TheFramework().mutex);
  return TheFramework().default_streams.contains(stream);
}

std::optional<TensorForm> FormOf(const void* start) {
  const std::lock_guard lock(TheFramework().mutex);
  const auto found = TheFramework().forms.find(start);
  return found == TheFramework().forms.end() ? std::nullopt : std::optional(found->second);
}

uint64_t DeviceMemoryBytes() { return program::ProgramSoc().gm_bytes; }

void* Allocate(size_t bytes, const char* dtype, const int64_t* sizes, size_t rank) {
  const std::optional<TensorForm> form = FormFor(bytes, dtype, Shape(sizes, sizes + rank));
  const std::string name = form ? fmt::format("the tensor {}[{}]", Name(form->dtype), fmt::join(form->shape, ", "))
                                : fmt::format("the storage of {} bytes", bytes);
  try {
    uint8_t* data = program::Allocate(bytes, name).data();
    const std::lock_guard lock(TheFramework().mutex);
    if (form) TheFramework().forms[data] = *form;
    return data;
  } catch (const Error& error) {
    program::ThreadTrouble().message = error.what();
    return nullptr;
  }
}

void Release(void* address) {
  const std::optional<GlobalBuffer> buffer = program::FindAllocation(address);
  if (buffer) program::ForgetWorkOn(buffer->allocation().with_slack());
  program::Release(address);
  const std::lock_guard lock(TheFramework().mutex);
  TheFramework().forms.erase(address);
}

void Carry(void* to, const void* from, size_t bytes) {
  if (bytes == 0) return;
  std::optional<GlobalBuffer> target = program::FindAllocation(to);
  const std::optional<GlobalBuffer> source = program::FindAllocation(from);
  const uint64_t start = source ? static_cast<const uint8_t*>(from) - source->data() : 0;
  std::vector<ByteRange> undefined;
  if (source) undefined = check::UndefinedBytes(*source, {start, start + bytes});
  std::memmove(to, from, bytes);
  if (!target) return;
  const uint64_t offset = static_cast<uint8_t*>(to) - target->data();
  target->MarkDefined({offset, offset + bytes});
  for (const ByteRange run : undefined)
    check::MarkUndefined(*target, {run.begin - start + offset, run.end - start + offset});
}

void ReportOperator(const char* name, void* stream, const TensorUse* uses, size_t count) {
  const RunOptions options = RunOptions::FromEnvironment();
  check::OutputReview review(options);
  program::Work work = {name, {}, stream};
  // Reads come first, since a result may take the place of an operand.
  for (const bool writes : {false, true}) {
    for (const TensorUse& tensor : std::span(uses, count)) {
      std::optional<GlobalBuffer> buffer = program::FindAllocation(tensor.view.first);
      if (!buffer || (tensor.use == Use::kWrite) != writes) continue;
      const std::vector<StridedSet> sets = BytesOf(tensor.view);
      for (const StridedSet& set : sets)
        work.uses.push_back({set, writes ? isa::AccessKind::kWrite : isa::AccessKind::kRead});
      if (writes) ForEachRunIn(*buffer, sets, [&](ByteRange offsets) { buffer->MarkDefined(offsets); });
      if (tensor.use != Use::kRead) continue;
      ForEachRunIn(*buffer, sets, [&](ByteRange offsets) {
        if (review.diagnostics().empty()) review.OfCopyToHost(*buffer, offsets, name, Site());
      });
    }
  }
  program::ReportFindings(review.diagnostics());
  program::Submit(std::move(work));
}

}  // namespace ascsim::framework
