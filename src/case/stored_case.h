// The golden case's folder, version 1. Every later release has to read what this one writes.
#pragma once

#include <string>
#include <string_view>

#include "ascsim/golden_case.h"
#include "case/json_reader.h"

namespace ascsim::golden {

inline constexpr char kFormatName[] = "ascsim golden case";
inline constexpr char kIndexFile[] = "case.json";
inline constexpr char kProfileFile[] = "profile.json";
inline constexpr char kKernelFolder[] = "kernel";
inline constexpr char kInputsFolder[] = "inputs";
inline constexpr char kOutputsFolder[] = "outputs";
inline constexpr char kReferencesFolder[] = "references";

// Stands for our include folder in the findings.
inline constexpr char kOwnHeaders[] = "<ascsim>";

// In the order of Argument::Kind, and of Severity.
inline constexpr std::string_view kArgumentKinds[] = {"null", "tensor", "list", "scalar", "struct", "workspace"};
inline constexpr std::string_view kSeverityNames[] = {"warning", "error", "fatal"};

// Of the bytes as the device holds them, so that it also fits a raw dump.
std::string HashTensor(const Tensor& tensor);

// The hash of a whole case, from its case.json.
std::string HashIndex(const Json& index);

}  // namespace ascsim::golden
