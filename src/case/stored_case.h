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
inline constexpr char kRangesFolder[] = "ranges";

// Lists what an export holds, as `xxh128sum` does.
inline constexpr char kExportManifest[] = "exported.txt";

// Stands for our include folder in the findings.
inline constexpr char kOwnHeaders[] = "<ascsim>";

// In the order of Argument::Kind, and of Severity.
inline constexpr std::string_view kArgumentKinds[] = {"null", "tensor", "list", "scalar", "struct", "workspace"};
inline constexpr std::string_view kSeverityNames[] = {"warning", "error", "fatal"};

// In the order of RangeCause::Kind.
inline constexpr std::string_view kCauseKinds[] = {"assumed", "estimate", "too-wide"};

// Of the bytes as the device holds them, so that it also fits a raw dump.
std::string HashTensor(const Tensor& tensor);

// The hash of a whole case, from its case.json.
std::string HashIndex(const Json& index);

// Throws Error unless this is the whole index of a case that this release can read.
void CheckIndex(const JsonNode& index);

// Of what the user may edit in an index: the rules and the padding. Empty if it has none of them.
std::string HashChoices(const Json& index);

// The other files of the case, by their paths in it, each with its entry in the index.
std::map<std::filesystem::path, JsonNode> FilesOf(const JsonNode& index);

// Throws Error if writing a case there would lose something. `next` is that case's index, if it is known yet.
void CheckReplaceable(const std::filesystem::path& folder, const Json* next);

}  // namespace ascsim::golden
