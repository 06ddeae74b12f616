#include <algorithm>
#include <cstring>

#include "ascsim/diff.h"
#include "base/fail.h"
#include "case/case_rules.h"
#include "observers/trace/environment.h"
#include "tensor/number_text.h"

namespace ascsim {

Argument Argument::OfTensor(std::string name) { return {.kind = Kind::kTensor, .tensors = {std::move(name)}}; }

Argument Argument::OfList(std::vector<std::string> names) {
  return {.kind = Kind::kTensorList, .tensors = std::move(names)};
}

Argument Argument::OfScalar(std::string value) { return {.kind = Kind::kScalar, .value = std::move(value)}; }

Argument Argument::OfBytes(std::vector<uint8_t> bytes) { return {.kind = Kind::kStruct, .bytes = std::move(bytes)}; }

Argument Argument::OfWorkspace(uint64_t size, uint64_t offset) {
  return {.kind = Kind::kWorkspace, .workspace_size = size, .workspace_offset = offset};
}

const CaseInput* Case::FindInput(std::string_view name) const {
  const auto found = std::ranges::find(inputs, name, &CaseInput::name);
  return found == inputs.end() ? nullptr : &*found;
}

const CaseOutput* Case::FindOutput(std::string_view name) const {
  const auto found = std::ranges::find(outputs, name, &CaseOutput::name);
  return found == outputs.end() ? nullptr : &*found;
}

void Case::SetGrid(const ThreadGrid& shape) {
  const double count = 1.0 * shape.blocks[0] * shape.blocks[1] * shape.blocks[2];
  if (count > UINT32_MAX) Fail("a grid cannot have {:.0f} blocks", count);
  grid = shape;
  blocks = static_cast<uint32_t>(count);
}

void Case::GiveReference(const std::string& output, Tensor reference) {
  references[output] = std::move(reference);
  if (op && op->call) op->call->given_references.insert(output);
}

CaseOptions CaseOptions::From(const Settings& settings) {
  CaseOptions options{CompileOptions::From(settings), RunOptions::From(settings)};
  if (const std::string limit = settings.Text("max-bytes"); !limit.empty()) options.max_bytes = ParseByteCount(limit);
  options.profile = ChosenProfile(settings);
  options.accept = settings.List("accept");
  options.ranges = !settings.Is("ranges", "off", "on");
  trace::AddTrap(settings, options.run);
  return options;
}

void CheckSizeLimit(std::string_view what, uint64_t bytes, const CaseOptions& options) {
  if (bytes <= options.max_bytes) return;
  Fail("{} needs {} bytes, and the limit is {}; raise it with --max-bytes or ASCSIM_MAX_BYTES", what, bytes,
       options.max_bytes);
}

namespace golden {
namespace {

void CheckOutput(const Case& setup, const CaseOutput& output) {
  const uint64_t bytes = BytesOfShape(output.dtype, output.shape);
  if (setup.FindInput(output.name) != nullptr && output.in_place != output.name) {
    Fail("'{}' names an input and an output, so the output has to be in place on that input", output.name);
  }
  if (!output.in_place.empty()) {
    const CaseInput* input = setup.FindInput(output.in_place);
    if (input == nullptr)
      Fail("the output '{}' is in place on '{}', which is not an input", output.name, output.in_place);
    if (bytes > input->tensor.byte_size()) {
      Fail("the output '{}' has {} bytes, and is in place on '{}', which has only {}", output.name, bytes, input->name,
           input->tensor.byte_size());
    }
  }
  if (output.shape_row) {
    const CaseOutput* shapes = setup.FindOutput(kReportedShapes);
    if (shapes == nullptr || shapes->dtype != DType::kUint64 ||
        ElementCount(shapes->shape) / kWordsPerReportedShape <= *output.shape_row) {
      Fail("the shape of '{}' is in a row that '{}' does not have", output.name, kReportedShapes);
    }
  }
  for (const ByteRange& range : output.padding) {
    if (range.begin > range.end || range.end > bytes) {
      Fail("the padding [{}, {}) is not within the {} bytes of '{}'", range.begin, range.end, bytes, output.name);
    }
  }
}

}  // namespace

void CheckTensorName(std::string_view name) {
  const bool is_unfit = std::ranges::any_of(name, [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; });
  if (name.empty() || name.size() > 200 || name.starts_with('.') || is_unfit) {
    Fail("'{}' cannot name a tensor: a name becomes a file's, so it has 1 to 200 bytes, no slash and no leading dot",
         name);
  }
}

void CheckConsistent(const Case& setup) {
  if (setup.blocks == 0) Fail("a case needs at least one block");
  const bool is_simt = std::ranges::count(setup.kernel.sources.defines, kSimtKernelsMacro) > 0;
  if (!setup.kernel.is_host_function && is_simt != setup.grid.has_value())
    Fail("a pure SIMT kernel, and no other, is launched with a number of threads for each block");
  if (setup.grid && setup.grid->blocks[0] * setup.grid->blocks[1] * setup.grid->blocks[2] != setup.blocks)
    Fail("the grid of this pure SIMT kernel does not have {} blocks", setup.blocks);
  if (!setup.rule.empty()) ParseRule(setup.rule);
  if (!setup.accuracy.empty()) ParseAccuracyCheck(setup.accuracy);
  for (const CaseInput& input : setup.inputs) {
    CheckTensorName(input.name);
    if (setup.FindInput(input.name) != &input) Fail("two inputs are named '{}'", input.name);
  }
  for (const CaseOutput& output : setup.outputs) {
    CheckTensorName(output.name);
    if (setup.FindOutput(output.name) != &output) Fail("two outputs are named '{}'", output.name);
    CheckOutput(setup, output);
  }
  for (const auto& [name, reference] : setup.references) {
    const CaseOutput* output = setup.FindOutput(name);
    if (output == nullptr) Fail("there is a reference for '{}', which is not an output", name);
    if (reference.shape() != output->shape) {
      Fail("the reference for '{}' has the shape {}, not {}", name, FormatShape(reference.shape()),
           FormatShape(output->shape));
    }
  }
  size_t workspaces = 0;
  for (const Argument& argument : setup.arguments) {
    if (argument.kind == Argument::Kind::kTensor && argument.tensors.size() != 1)
      Fail("a tensor argument takes one name");
    for (const std::string& name : argument.tensors) {
      if (setup.FindInput(name) == nullptr && setup.FindOutput(name) == nullptr) {
        Fail("an argument names the tensor '{}', which is neither an input nor an output", name);
      }
    }
    if (argument.workspace_offset > argument.workspace_size) Fail("the workspace's offset is past its end");
    if (argument.kind == Argument::Kind::kWorkspace && ++workspaces > 1) Fail("a case can have only one workspace");
  }
}

uint64_t AddSizes(uint64_t a, uint64_t b) { return a + std::min(b, UINT64_MAX - a); }

uint64_t BytesOfShape(DType dtype, const Shape& shape) {
  const uint64_t count = ElementCount(shape);
  return count > UINT64_MAX / 128 ? UINT64_MAX : ByteSize(dtype, count);
}

std::vector<uint64_t> TensorListHeader(const Case& setup, const std::vector<std::string>& members) {
  if (members.empty()) return {24, 0, 0xFFFFFFFF};
  std::vector<uint64_t> words = {0};
  for (const std::string& name : members) {
    const CaseOutput* output = setup.FindOutput(name);
    Shape shape = output != nullptr ? output->shape : setup.FindInput(name)->tensor.shape();
    if (shape.empty()) shape = {1};
    words.push_back(shape.size() | members.size() << 32);
    words.insert(words.end(), shape.begin(), shape.end());
  }
  words[0] = words.size() * sizeof(uint64_t);
  return words;
}

std::vector<ByteRange> PaddingOf(const CaseOutput& output, const uint8_t* reported_shapes) {
  std::vector<ByteRange> padding = output.padding;
  if (!output.shape_row) return padding;
  uint64_t row[kWordsPerReportedShape];
  std::memcpy(row, reported_shapes + *output.shape_row * sizeof(row), sizeof(row));
  const uint64_t room = ElementCount(output.shape);
  const uint64_t rank = std::min<uint64_t>(row[0] & 0xFF, std::size(row) - 1);  // The high bits are flags.
  uint64_t count = 1;
  for (uint64_t axis = 1; axis <= rank; ++axis) {
    if (__builtin_mul_overflow(count, row[axis], &count)) return padding;
  }
  if (count < room) padding.push_back({ByteSize(output.dtype, count), ByteSize(output.dtype, room)});
  return padding;
}

std::vector<ByteRange> PaddingOf(const CaseOutput& output, const GoldenCase& golden) {
  return PaddingOf(output, output.shape_row ? golden.outputs.at(kReportedShapes).data() : nullptr);
}

std::vector<std::filesystem::path*> PlacesOf(GoldenCase& golden) {
  std::vector<std::filesystem::path*> places = {&golden.source_root};
  if (!golden.setup.op || !golden.setup.op->call) return places;
  RecordedCall& call = *golden.setup.op->call;
  places.insert(places.end(), {&call.folder, &call.kernel_file});
  for (auto* list : {&call.include_dirs, &call.host_sources, &call.libraries}) {
    for (std::filesystem::path& place : *list) places.push_back(&place);
  }
  return places;
}

void RebaseFindings(std::vector<Diagnostic>& findings, const std::filesystem::path& from,
                    const std::filesystem::path& to) {
  const auto rebase = [&](SourceLine& where) {
    const std::filesystem::path inside = std::filesystem::path(where.file).lexically_normal().lexically_relative(from);
    if (!where.file.empty() && !inside.empty() && *inside.begin() != "..") where.file = to / inside;
  };
  for (Diagnostic& finding : findings) {
    rebase(finding.where);
    for (Note& note : finding.notes) rebase(note.where);
  }
}

}  // namespace golden
}  // namespace ascsim
