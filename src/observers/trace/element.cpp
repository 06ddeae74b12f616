#include "observers/trace/element.h"

#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "base/text.h"

namespace ascsim::trace {
namespace {

// Removes spaces, and then `mark` if it is there.
bool SkipMark(std::string_view& text, std::string_view mark) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  if (!text.starts_with(mark)) return false;
  text.remove_prefix(mark.size());
  return true;
}

// Reads what follows a '[', up to its ']'.
bool ReadIndices(std::string_view& text, std::vector<int64_t>& index) {
  if (SkipMark(text, "]")) return true;
  do {
    SkipMark(text, "");
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index.emplace_back());
    if (error != std::errc()) return false;
    text.remove_prefix(end - text.data());
  } while (SkipMark(text, ","));
  return SkipMark(text, "]");
}

}  // namespace

ElementName ElementName::Parse(std::string_view text) {
  std::string_view rest = text;
  SkipMark(rest, "");
  ElementName name{std::string(rest.substr(0, rest.find_first_of("[ ")))};
  rest.remove_prefix(name.tensor.size());
  bool is_sound = !name.tensor.empty();
  while (is_sound && SkipMark(rest, "[")) is_sound = ReadIndices(rest, name.index);
  if (!is_sound || !rest.empty())
    Fail("'{}' does not name an element; write a name and whole numbers, as in 'y[3,17]'", Printable(text));
  return name;
}

uint64_t ElementName::PositionIn(const Shape& shape) const {
  const auto count = static_cast<int64_t>(ElementCount(shape));
  if (index.empty() && count == 1) return 0;
  const Shape sizes = index.size() == 1 ? Shape{count} : shape;
  if (index.size() != sizes.size()) {
    Fail("{} has shape {}, so it takes {} {}, not {}", Printable(tensor), FormatShape(shape), shape.size(),
         shape.size() == 1 ? "index" : "indices", index.size());
  }
  uint64_t position = 0;
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (index[axis] < -sizes[axis] || index[axis] >= sizes[axis]) {
      Fail("{}[{}] is out of range: {} has shape {}", Printable(tensor), fmt::join(index, ","), Printable(tensor),
           FormatShape(shape));
    }
    position = position * sizes[axis] + (index[axis] < 0 ? index[axis] + sizes[axis] : index[axis]);
  }
  return position;
}

const TensorLayout& ElementName::FindIn(std::span<const TensorLayout> tensors) const {
  // An output comes after the input whose name and memory it shares.
  const auto found =
      std::find_if(tensors.rbegin(), tensors.rend(), [&](const TensorLayout& known) { return known.name == tensor; });
  if (found != tensors.rend()) return *found;
  std::vector<std::string> names;
  for (const TensorLayout& known : tensors) {
    if (std::ranges::find(names, known.name) == names.end()) names.push_back(known.name);
  }
  Fail("there is no tensor named '{}'; there {} {}", Printable(tensor), names.size() == 1 ? "is" : "are",
       names.empty() ? "none" : ListNames(names));
}

}  // namespace ascsim::trace
