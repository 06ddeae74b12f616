// NumPy's .npy format, versions 1 to 3.
#include <algorithm>
#include <charconv>
#include <cstring>
#include <set>

#include "ascsim/dtype.h"
#include "base/fail.h"
#include "numerics/elements.h"
#include "tensor/stored.h"

namespace ascsim {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

void ApplyDescr(std::string_view descr, StoredTensor& stored) {
  // NumPy's own voids have no byte order. With one, "V2" is ml_dtypes' only type of that width.
  if (descr == "|V2" || descr == "|V1" || descr == "<V1" || descr == "|V4" || descr == "<V4") {
    stored.untyped = true;
    stored.dtype = descr.ends_with('4') ? DType::kUint32 : descr.ends_with('2') ? DType::kUint16 : DType::kUint8;
    return;
  }
  stored.big_endian = descr.starts_with('>');
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  const std::optional<DType> type = FindDType(&TypeNames::npy, code);
  if (code.starts_with('O')) Fail("it holds pickled Python objects, not numbers");
  if (!type) Fail("its element type {:?} is not supported", descr.substr(0, 32));
  stored.dtype = *type;
}

// The header is a Python dict literal of strings, booleans and a tuple of integers.
class NpyHeaderParser {
 public:
  explicit NpyHeaderParser(std::string_view text) : rest_(text) {}

  StoredTensor Parse() {
    StoredTensor stored;
    std::set<std::string_view> keys;
    Expect("{");
    while (!Take("}")) {
      const std::string_view key = String();
      keys.insert(key);
      Expect(":");
      if (key == "descr") {
        if (Take("[")) Fail("it holds a structured array; save one field of it");
        ApplyDescr(String(), stored);
      } else if (key == "fortran_order") {
        stored.fortran_order = Take("True");
        if (!stored.fortran_order) Expect("False");
      } else if (key == "shape") {
        stored.shape = Tuple();
      } else {
        Fail("its header has the unknown key {:?}", key.substr(0, 32));
      }
      if (!Take(",") && !rest_.starts_with('}')) Malformed("',' or '}'");
    }
    if (keys.size() != 3) Fail("its header lacks one of 'descr', 'fortran_order' and 'shape'");
    return stored;
  }

 private:
  [[noreturn]] void Malformed(std::string_view wanted) const {
    Fail("its header is malformed: expected {} at {:?}", wanted, rest_.substr(0, 16));
  }

  bool Take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void Expect(std::string_view token) {
    if (!Take(token)) Malformed(fmt::format("'{}'", token));
  }

  std::string_view String() {
    const size_t end = Take("'") ? rest_.find('\'') : Take("\"") ? rest_.find('"') : std::string_view::npos;
    if (end == std::string_view::npos) Malformed("a string");
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  Shape Tuple() {
    Shape shape;
    Expect("(");
    while (!Take(")")) {
      if (shape.size() == kMostAxes) Fail("its shape has more than {} axes", kMostAxes);
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), shape.emplace_back());
      if (error != std::errc()) Malformed("a size");
      rest_.remove_prefix(end - rest_.data());
      Take("L");  // Python 2's long integers.
      if (!Take(",") && !rest_.starts_with(')')) Malformed("',' or ')'");
    }
    return shape;
  }

  std::string_view rest_;
};

}  // namespace

StoredTensor ParseNpy(const SharedBytes& file) {
  const std::string_view bytes = file.view();
  if (bytes.empty()) Fail("it is empty");
  if (!bytes.starts_with(kNpyMagic.substr(0, bytes.size()))) {
    Fail("it is not an .npy file, as it does not start with \\x93NUMPY; if it holds raw elements, name it .bin");
  }
  constexpr size_t kLengthAt = 8;
  if (bytes.size() < kLengthAt + sizeof(uint32_t)) Fail("it is truncated: it ends inside its header");
  const unsigned version = static_cast<uint8_t>(bytes[kNpyMagic.size()]);
  if (version < 1 || version > 3) Fail("it has .npy version {}, and only 1 to 3 exist", version);

  const size_t length_size = version == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
  uint32_t length = 0;
  std::memcpy(&length, bytes.data() + kLengthAt, length_size);
  const uint64_t header_at = kLengthAt + length_size;
  if (header_at + length > bytes.size()) Fail("it is truncated: it ends inside its header of {} bytes", length);

  StoredTensor stored = NpyHeaderParser(bytes.substr(header_at, length)).Parse();
  stored.bytes = file.From(header_at + length);
  CheckStoredSize(stored);
  return stored;
}

std::string NpyHeader(DType dtype, const Shape& shape) {
  // ml_dtypes writes e5m2 as "<f1", which NumPy cannot load.
  const bool is_tiny = num::IsTinyFloat(dtype);
  const std::string_view codes = is_tiny ? "V1" : InfoOf(dtype).names.npy;
  if (codes.empty()) Fail("an .npy file cannot hold {} elements", Name(dtype));
  if (shape.size() > kMostAxes) Fail("an .npy file cannot hold more than {} axes", kMostAxes);
  std::string dict = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 BitWidth(dtype) == 8 && !is_tiny ? '|' : '<', codes.substr(0, codes.find(' ')),
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  constexpr size_t kPreamble = 10;
  constexpr size_t kAlignment = 64;
  dict.append(kAlignment - 1 - (kPreamble + dict.size()) % kAlignment, ' ').push_back('\n');
  return std::string(kNpyMagic) + '\x01' + '\0' + static_cast<char>(dict.size() & 0xFF) +
         static_cast<char>(dict.size() >> 8) + dict;
}

}  // namespace ascsim
