#include <algorithm>
#include <cstdlib>
#include <set>

#include "ascsim/diff.h"
#include "base/fail.h"
#include "case/case_rules.h"
#include "tensor/number_text.h"
#include "observers/trace/environment.h"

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

CaseOptions CaseOptions::FromEnvironment() {
  CaseOptions options{CompileOptions::FromEnvironment(), RunOptions::FromEnvironment()};
  const char* limit = std::getenv("ASCSIM_MAX_BYTES");
  if (limit != nullptr && *limit != '\0') options.max_bytes = ParseByteCount(limit);
  options.profile = ProfileFromEnvironment();
  trace::AddTrapFromEnvironment(options.run);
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
  if (!setup.rule.empty()) ParseRule(setup.rule);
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
