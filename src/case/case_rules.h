#pragma once

#include "ascsim/golden_case.h"

namespace ascsim::golden {

// Throws Error unless the names are fit for files, and the inputs, outputs and arguments agree with each other.
void CheckConsistent(const Case& setup);

// Throws Error unless `name` can name a tensor, and so its file.
void CheckTensorName(std::string_view name);

// Never wraps.
uint64_t AddSizes(uint64_t a, uint64_t b);
uint64_t BytesOfShape(DType dtype, const Shape& shape);

// What ListTensorDesc reads before the members' addresses: their offset, and each member's rank and sizes.
std::vector<uint64_t> TensorListHeader(const Case& setup, const std::vector<std::string>& members);

// The declared padding, and what lies beyond the shape that the kernel reported.
std::vector<ByteRange> PaddingOf(const CaseOutput& output, const uint8_t* reported_shapes);
std::vector<ByteRange> PaddingOf(const CaseOutput& output, const GoldenCase& golden);

// Every path of the case that leads to the user's sources. Some may be empty.
std::vector<std::filesystem::path*> PlacesOf(GoldenCase& golden);

// What a case that FindCases found in `suite` is called in exports, results and bundles.
std::string CaseName(const std::filesystem::path& suite, const std::filesystem::path& folder);

// Makes the findings that name a file below `from` name it below `to`.
void RebaseFindings(std::vector<Diagnostic>& findings, const std::filesystem::path& from,
                    const std::filesystem::path& to);

}  // namespace ascsim::golden
