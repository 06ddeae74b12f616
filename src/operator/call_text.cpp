#include <algorithm>
#include <cctype>
#include <charconv>

#include "ascsim/sweep.h"
#include "base/fail.h"
#include "operator/attributes.h"

namespace ascsim {
namespace {

std::map<std::string, std::string> ParseAssignments(const std::vector<std::string>& texts, const char* example) {
  std::map<std::string, std::string> values;
  for (const std::string& text : texts) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) Fail("'{}' needs a name and a value, as in {}", text, example);
    const std::string name = text.substr(0, equals);
    if (!values.emplace(name, text.substr(equals + 1)).second) Fail("{} is given twice", name);
  }
  return values;
}

ByteRange ParsePadding(const std::string& text) {
  ByteRange range;
  const char* const end = text.data() + text.size();
  const auto [dash, error] = std::from_chars(text.data(), end, range.begin);
  if (error != std::errc() || *dash != '-' || std::from_chars(dash + 1, end, range.end).ptr != end ||
      range.end <= range.begin) {
    Fail("'{}' is not a range of bytes; write the first and the one past the last, as in 96-128", text);
  }
  return range;
}

}  // namespace

OperatorCall CallText::Parse() const {
  const auto parse = [&](const std::string& text) {
    TensorSpec spec = TensorSpec::Parse(text);
    if (!spec.file.empty()) spec.file = base / spec.file;
    return spec;
  };
  OperatorCall call{{},
                    {},
                    ParseAssignments(attributes, "axis=1"),
                    ParseAssignments(formats, "x=NCHW"),
                    ParseAssignments(in_place, "y=x"),
                    {},
                    infer_shapes,
                    own_reference,
                    rule,
                    seed,
                    accuracy};
  for (const auto& [output, ranges] : ParseAssignments(padding, "y=96-128")) {
    std::ranges::transform(operators::SplitList(ranges, ','), std::back_inserter(call.padding[output]), ParsePadding);
  }
  for (const std::string& text : inputs) call.inputs.push_back(parse(text));
  for (const std::string& text : outputs) call.outputs.push_back(parse(text));
  for (const std::string& text : references) {
    const TensorSpec spec = parse(text);
    if (spec.file.empty()) Fail("the reference '{}' names no file, as y=y64.npy does", text);
    call.references[spec.name] = LoadTensor(spec.file, {spec.dtype, spec.shape});
  }
  return call;
}

TensorSpec TensorSpec::Parse(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos || equals + 1 == text.size()) {
    Fail(
        "'{}' does not describe a tensor; write x=float16:8x2048, x=float16:8x2048:normal, x=x.npy or "
        "x=float16:64@x.bin",
        text);
  }
  TensorSpec spec{std::string(text.substr(0, equals))};
  std::string_view rest = text.substr(equals + 1);

  // A type or a shape is one word, so a dot or a slash before the first ':' or '@' belongs to a file's name.
  const std::string_view head = rest.substr(0, rest.find_first_of(":@"));
  const bool qualified_type = head.starts_with("torch.") || head.starts_with("np.") || head.starts_with("numpy.");
  if (head.find('/') != std::string_view::npos || (head.find('.') != std::string_view::npos && !qualified_type)) {
    spec.file = rest;
    return spec;
  }
  if (const size_t at = rest.find('@'); at != std::string_view::npos) {
    spec.file = rest.substr(at + 1);
    rest = rest.substr(0, at);
    if (spec.file.empty()) Fail("'{}' names no file after its '@'", text);
  }
  const auto field = [&] { return rest.substr(0, rest.find(':')); };
  const auto next = [&] { rest.remove_prefix(std::min(field().size() + 1, rest.size())); };
  const auto at_shape = [&] {
    return field() == "scalar" || (!rest.empty() && std::isalpha(static_cast<unsigned char>(rest[0])) == 0);
  };
  if (!at_shape() || field().empty()) {
    if (!field().empty()) spec.dtype = ParseDType(field());
    next();
  }
  if (at_shape()) {
    if (!field().empty()) spec.shape = ParseShape(field());
    next();
  }
  spec.generator = rest;
  if (!spec.generator.empty() && !spec.file.empty()) Fail("'{}' names both a generator and a file", text);
  return spec;
}

}  // namespace ascsim
