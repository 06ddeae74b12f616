// Tensor files, put together by hand.
#pragma once

#include <fmt/format.h>
#include <zip.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/files.h"
#include "support/paths.h"

namespace ascsim::test {

template <class Integer>
std::string LittleEndian(Integer value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

inline std::string NpyWithDict(const std::string& dict, const std::string& data) {
  return std::string("\x93NUMPY\x01\x00", 8) + LittleEndian(static_cast<uint16_t>(dict.size())) + dict + data;
}

inline std::string Npy(std::string_view descr, std::string_view shape, const std::string& data, bool fortran = false) {
  return NpyWithDict(fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", descr,
                                 fortran ? "True" : "False", shape),
                     data);
}

inline std::string Safetensors(const std::string& header, const std::string& data) {
  return LittleEndian(uint64_t{header.size()}) + header + data;
}

inline std::string Zip(const char* name, const std::string& content, int method = ZIP_CM_DEFLATE) {
  const ScratchDir dir;
  zip_t* archive = zip_open((dir / "zip").c_str(), ZIP_CREATE, nullptr);
  zip_file_add(archive, name, zip_source_buffer(archive, content.data(), content.size(), 0), 0);
  zip_set_file_compression(archive, 0, method, 0);
  zip_file_set_mtime(archive, 0, 1'000'000'000, 0);
  zip_close(archive);
  return ReadFile(dir / "zip");
}

}  // namespace ascsim::test
