// The safetensors format: the length of a JSON header, the header, and the tensors' bytes.
#include <algorithm>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "ascsim/dtype.h"
#include "base/fail.h"
#include "tensor/stored.h"

namespace ascsim {
namespace {

struct SafetensorsEntry {
  std::string dtype;
  Shape shape;
  SharedBytes bytes;
};

// The sizes under `key`, or nothing if it is anything else.
std::optional<Shape> SizesAt(const nlohmann::json& entry, const char* key) {
  const auto list = entry.find(key);
  if (list == entry.end() || !list->is_array() || list->size() > kMostAxes) return std::nullopt;
  Shape sizes;
  for (const nlohmann::json& size : *list) {
    if (!size.is_number_unsigned() || size.get<uint64_t>() > INT64_MAX) return std::nullopt;
    sizes.push_back(size.get<int64_t>());
  }
  return sizes;
}

std::map<std::string, SafetensorsEntry> ParseSafetensors(const SharedBytes& file) {
  constexpr uint64_t kLongestHeader = 100'000'000;  // The format's own limit.
  uint64_t length = 0;
  if (file.size <= sizeof length) Fail("it is {}", file.size == 0 ? "empty" : "truncated: it ends inside its header");
  if (file.view()[sizeof length] != '{')
    Fail("it is not a safetensors file, as no JSON header follows its first 8 bytes");
  std::memcpy(&length, file.data.get(), sizeof length);
  if (length > kLongestHeader) Fail("its header claims {} bytes, and the limit is {}", length, kLongestHeader);
  if (sizeof length + length > file.size) Fail("it is truncated: it ends inside its header of {} bytes", length);

  const auto header = nlohmann::json::parse(file.view().substr(sizeof length, length), nullptr, false);
  if (!header.is_object()) Fail("its header is not valid JSON");
  const SharedBytes data = file.From(sizeof length + length);
  std::map<std::string, SafetensorsEntry> entries;
  uint64_t used = 0;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    const std::optional<Shape> shape = SizesAt(entry, "shape");
    const std::optional<Shape> offsets = SizesAt(entry, "data_offsets");
    const auto dtype = entry.find("dtype");
    if (!shape || !offsets || offsets->size() != 2 || offsets->front() > offsets->back() || dtype == entry.end() ||
        !dtype->is_string()) {
      Fail("its header is malformed: tensor {:?} lacks a valid dtype, shape or data_offsets", name);
    }
    const uint64_t begin = offsets->front();
    const uint64_t end = offsets->back();
    if (end > data.size) Fail("it is truncated: tensor {:?} ends at byte {} of {}", name, end, data.size);
    used = std::max(used, end);
    entries[name] = {dtype->get<std::string>(), *shape, {data.From(begin).data, end - begin}};
  }
  if (used != data.size) Fail("it is too long: {} bytes follow its last tensor", data.size - used);
  return entries;
}

}  // namespace

std::vector<std::string> ListSafetensors(const SharedBytes& file) {
  std::vector<std::string> names;
  for (const auto& [name, entry] : ParseSafetensors(file)) names.push_back(name);
  return names;
}

StoredTensor ReadSafetensors(const SharedBytes& file, const std::string& member) {
  const SafetensorsEntry entry = ParseSafetensors(file).at(member);
  const std::optional<DType> dtype = FindDType(&TypeNames::safetensors, entry.dtype);
  if (!dtype) {
    Fail("the element type {:?} of tensor {:?} is not supported", entry.dtype.substr(0, 32), member);
  }
  StoredTensor stored{entry.bytes, entry.shape, *dtype};
  CheckStoredSize(stored);
  return stored;
}

}  // namespace ascsim
