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

// Makes the findings that name a file below `from` name it below `to`.
void RebaseFindings(std::vector<Diagnostic>& findings, const std::filesystem::path& from,
                    const std::filesystem::path& to);

}  // namespace ascsim::golden
