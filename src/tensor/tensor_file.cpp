// Choosing a file's format, and holding it against what the caller knows.
#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/files.h"
#include "base/text.h"
#include "tensor/stored.h"

namespace ascsim {
namespace {

bool HasHeader(std::string_view extension) {
  return extension == ".npy" || extension == ".npz" || extension == ".safetensors";
}

struct Signature {
  std::string_view start;
  std::string_view extension;  // Under which this start is right.
  std::string_view advice;
};

constexpr std::array<Signature, 4> kSignatures = {{
    {"\x93NUMPY", ".npy", "it is an .npy file under another name; rename it"},
    {"PK\x03\x04", ".npz", "it is a ZIP archive, such as an .npz or .pt file, under another name; rename it"},
    {"version https://git-lfs", "(none)", "it is a Git LFS pointer, not the data; run 'git lfs pull'"},
    {"$Version=", "(none)", "it is an ATB dump, which starts with lines of text; keep only what follows its $End line"},
}};

void RefuseMislabelled(std::string_view bytes, std::string_view extension) {
  for (const Signature& signature : kSignatures) {
    if (bytes.starts_with(signature.start) && extension != signature.extension) Fail("{}", signature.advice);
  }
}

// `held` and `needed` count bytes.
void CheckRoom(uint64_t held, DType dtype, const Shape& shape, const Layout& layout) {
  const uint64_t count = StoredCount(dtype, shape, layout);
  const uint64_t needed = ByteSize(dtype, count);
  if (held == needed || (held > needed && layout.padded_tail)) return;
  const bool scaled =
      held != 0 && (held == 2 * needed || held == 4 * needed || 2 * held == needed || 4 * held == needed);
  Fail("it holds {} bytes, but {} {}{} takes {}; {}", held, Name(dtype), FormatShape(shape),
       count == ElementCount(shape) ? "" : " with its padding", needed,
       scaled          ? "its dtype or shape may be another"
       : held < needed ? "it is truncated, or its dtype or shape is another"
                       : "it is too long: it is padded, or its dtype or shape is another");
}

Tensor LoadRaw(const SharedBytes& bytes, const TensorHint& hint) {
  // A log may have other lines first. Raw elements do not spell so long a mark by chance.
  if (bytes.view().substr(0, 1 << 16).find("DumpTensor: desc=") != std::string_view::npos)
    Fail("it is the text of DumpTensor, which does not keep every bit; copy the tensor to an output, and save that");
  // Raw elements can start with anything, so a file of the right size is believed.
  const bool fits = hint.dtype && hint.shape &&
                    bytes.size == ByteSize(*hint.dtype, StoredCount(*hint.dtype, *hint.shape, hint.layout));
  if (!fits) RefuseMislabelled(bytes.view(), ".bin");
  if (!hint.dtype)
    Fail("a raw file does not say what it holds; give its dtype and shape, as in --dtype float16 --shape 8x2048");
  const uint64_t count = bytes.size * 8 / BitWidth(*hint.dtype);
  if (hint.shape) {
    CheckRoom(bytes.size, *hint.dtype, *hint.shape, hint.layout);
  } else if (ByteSize(*hint.dtype, count) != bytes.size) {
    Fail("its {} bytes are no whole number of {} elements; it is truncated, or its dtype is another", bytes.size,
         Name(*hint.dtype));
  }
  const Tensor flat(*hint.dtype, {static_cast<int64_t>(count)}, bytes.data);
  return hint.shape ? Unpad(flat, *hint.shape, hint.layout) : flat;
}

Tensor LoadDescribed(const StoredTensor& stored, const TensorHint& hint) {
  Tensor tensor = Decode(stored, hint);
  CheckShape(tensor.shape(), hint);
  if (!hint.shape || hint.layout == Layout()) return tensor;
  CheckRoom(tensor.byte_size(), tensor.dtype(), *hint.shape, hint.layout);
  return Unpad(tensor, *hint.shape, hint.layout);
}

std::vector<std::string> ListMembers(const SharedBytes& bytes, std::string_view extension) {
  RefuseMislabelled(bytes.view(), extension);
  std::vector<std::string> names = extension == ".npz" ? ListNpz(bytes) : ListSafetensors(bytes);
  if (names.empty()) Fail("it holds no tensor");
  return names;
}

std::string ChooseMember(const std::vector<std::string>& names, const std::string& wanted) {
  if (wanted.empty() && names.size() == 1) return names.front();
  if (wanted.empty()) Fail("it holds several tensors: {}; choose one by adding :NAME to the path", ListNames(names));
  if (std::ranges::count(names, wanted) == 0) Fail("it has no tensor {:?}, only {}", wanted, ListNames(names));
  return wanted;
}

// Splits "file.npz:name", unless that is the name of a file.
std::pair<std::filesystem::path, std::string> SplitMember(const std::filesystem::path& file) {
  const std::string& text = file.native();
  std::error_code ignored;
  for (size_t colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1)) {
    if (IsArchive(text.substr(0, colon)) && !exists(file, ignored))
      return {text.substr(0, colon), text.substr(colon + 1)};
  }
  return {file, ""};
}

template <class Read>
auto ReadNamingTheFile(const std::filesystem::path& file, Read read) {
  const SharedBytes bytes = MapFile(file);
  try {
    return read(bytes, LowerExtension(file));
  } catch (const Error& error) {
    Fail("{}: {}", Printable(file.native()), error.what());
  }
}

Tensor LoadByExtension(const SharedBytes& bytes, const std::string& extension, const TensorHint& hint) {
  if (!hint.shape && hint.layout != Layout()) Fail("a padded or blocked file needs the shape of the tensor in it");
  if (extension == ".pt" || extension == ".pth") {
    Fail(
        "only PyTorch can read its pickles; load it with torch.load and give the tensor to the ascsim Python package, "
        "or save it as .npy or .safetensors");
  }
  if (extension == ".txt" || extension == ".csv" || extension == ".json") {
    Fail("text does not keep every bit of a number; save the tensor as .bin or .npy");
  }
  if (!HasHeader(extension)) return LoadRaw(bytes, hint);
  if (extension == ".npy") {
    RefuseMislabelled(bytes.view(), extension);
    return LoadDescribed(ParseNpy(bytes), hint);
  }
  const std::string member = ChooseMember(ListMembers(bytes, extension), hint.member);
  return LoadDescribed(extension == ".npz" ? ReadNpz(bytes, member, hint) : ReadSafetensors(bytes, member), hint);
}

// Gives each element a byte. That of an int4 is sign-extended.
Tensor WidenToInt8(const Tensor& packed) {
  Tensor wide(DType::kInt8, packed.shape());
  const uint64_t sign = IsSignedInteger(packed.dtype()) ? 8 : 0;
  for (uint64_t i = 0, count = packed.size(); i < count; ++i) wide.data()[i] = (packed.Bits(i) ^ sign) - sign;
  return wide;
}

}  // namespace

Tensor LoadTensor(const std::filesystem::path& file, const TensorHint& hint) {
  const auto [path, member] = SplitMember(file);
  TensorHint full_hint = hint;
  if (!member.empty()) full_hint.member = member;
  Tensor tensor = ReadNamingTheFile(path, [&](const SharedBytes& bytes, const std::string& extension) {
    return LoadByExtension(bytes, extension, full_hint);
  });
  // The spare half of the last byte is cleared, so that equal tensors have equal bytes.
  if (BitWidth(tensor.dtype()) < 8 && tensor.size() % 2 != 0) tensor.SetBits(tensor.size(), 0);
  return tensor;
}

bool IsArchive(const std::filesystem::path& file) {
  const std::string extension = LowerExtension(file);
  return HasHeader(extension) && extension != ".npy";
}

std::vector<std::string> ListArchive(const std::filesystem::path& file) { return ReadNamingTheFile(file, ListMembers); }

bool TensorFileExists(const std::filesystem::path& file) {
  std::error_code ignored;
  return exists(SplitMember(file).first, ignored);
}

bool IsRaw(const std::filesystem::path& file) { return !HasHeader(LowerExtension(SplitMember(file).first)); }

void SaveTensor(const std::filesystem::path& file, const Tensor& tensor) {
  const std::string extension = LowerExtension(file);
  const bool npy = extension == ".npy";
  if (!npy && extension != ".bin") Fail("cannot write {}: tensors are saved as .npy or .bin", file.string());
  const bool widens = npy && BitWidth(tensor.dtype()) < 8;
  const Tensor saved = widens ? WidenToInt8(tensor) : tensor;
  WriteFileParts(file, {npy ? NpyHeader(IsFloat(tensor.dtype()) ? tensor.dtype() : saved.dtype(), saved.shape()) : "",
                        {reinterpret_cast<const char*>(saved.data()), saved.byte_size()}});
}

}  // namespace ascsim
