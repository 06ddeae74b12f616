// NumPy's .npz format: a ZIP archive of .npy files.
#include <zip.h>

#include <algorithm>
#include <memory>

#include "base/fail.h"
#include "tensor/stored.h"

namespace ascsim {
namespace {

constexpr std::string_view kMemberExtension = ".npy";

using ZipArchive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

ZipArchive OpenZip(const SharedBytes& file) {
  if (file.size == 0) Fail("it is empty");
  if (!file.view().starts_with("PK")) Fail("it is not an .npz file, as it is no ZIP archive");
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* source = zip_source_buffer_create(file.data.get(), file.size, 0, &error);
  zip_t* archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive == nullptr) {
    zip_source_free(source);
    Fail("it is truncated or damaged: {}", reason);
  }
  return {archive, zip_discard};
}

// Returns how many bytes there were.
uint64_t ReadUpTo(zip_file_t* member, uint8_t* bytes, uint64_t size) {
  constexpr uint64_t kStep = uint64_t{1} << 30;  // zlib counts in 32 bits.
  uint64_t done = 0;
  while (done < size) {
    const zip_int64_t count = zip_fread(member, bytes + done, std::min(size - done, kStep));
    if (count < 0) Fail("it is damaged: {}", zip_file_strerror(member));
    if (count == 0) break;
    done += count;
  }
  return done;
}

}  // namespace

std::vector<std::string> ListNpz(const SharedBytes& file) {
  const ZipArchive archive = OpenZip(file);
  std::vector<std::string> names;
  for (zip_int64_t i = 0, count = zip_get_num_entries(archive.get(), 0); i < count; ++i) {
    const char* entry = zip_get_name(archive.get(), i, 0);
    const std::string_view name = entry != nullptr ? entry : "";
    if (name.ends_with("/data.pkl")) Fail("it is a PyTorch file under another name; use the ascsim Python package");
    if (name.ends_with(kMemberExtension)) names.emplace_back(name.substr(0, name.size() - kMemberExtension.size()));
  }
  return names;
}

StoredTensor ReadNpz(const SharedBytes& file, const std::string& member, const TensorHint& hint) {
  const ZipArchive archive = OpenZip(file);
  const std::string name = member + std::string(kMemberExtension);
  zip_stat_t entry;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> stream(zip_fopen(archive.get(), name.c_str(), 0),
                                                                  zip_fclose);
  if (!stream || zip_stat(archive.get(), name.c_str(), 0, &entry) != 0) {
    Fail("cannot open its tensor {:?}: {}", member, zip_strerror(archive.get()));
  }
  constexpr uint64_t kBestDeflateRatio = 1032;
  if (entry.size / kBestDeflateRatio > file.size) {
    Fail("it is damaged: its {} bytes cannot hold a tensor of {}", file.size, entry.size);
  }

  // Untouched pages cost nothing, so the header is checked before the rest takes any time or memory.
  constexpr uint64_t kLongestHeader = uint64_t{1} << 17;
  const SharedBytes bytes = SharedBytes::Zeros(entry.size);
  const uint64_t head = ReadUpTo(stream.get(), bytes.data.get(), std::min(bytes.size, kLongestHeader));
  StoredTensor stored = ParseNpy(bytes);
  // Packed elements have a shape of their own.
  if (!hint.dtype || BitWidth(*hint.dtype) >= 8) CheckShape(stored.shape, hint);
  const uint64_t rest = ReadUpTo(stream.get(), bytes.data.get() + head, bytes.size - head);
  uint8_t surplus = 0;  // Reading to the end makes libzip verify the checksum.
  if (head + rest != bytes.size || ReadUpTo(stream.get(), &surplus, 1) != 0) {
    Fail("it is damaged: its tensor {:?} is not of the size that the archive records", member);
  }
  return stored;
}

}  // namespace ascsim
