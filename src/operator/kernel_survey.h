// What the compiler finds in an operator's kernel, before the structs and the arguments are known that it needs.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "compile/outline.h"
#include "operator/signature.h"
#include "operator/word_search.h"

namespace ascsim::operators {

struct LoadedOperator;

struct KernelSurvey {
  compile::Outline outline;  // See compile::Survey.
  WordSearch words;          // Of the user's files that the compiler read.
  bool may_vary = false;     // Whether other types or another key may give another survey.
};

// Those of one operator, by the text that comes before its kernel.
struct KernelSurveys {
  std::mutex mutex;
  std::map<std::string, KernelSurvey> by_prelude;
};

// Throws CompileError if there is a key, and the kernel cannot be preprocessed for it.
const KernelSurvey& SurveyKernel(const LoadedOperator& loaded, const Combination& combination,
                                 std::optional<uint64_t> key);

// The type macros of the vendor's build, as #define lines after those of the DT_ and FORMAT_ constants. With `words` it
// has only those that they mention, so that combinations which a kernel cannot tell apart share an image.
std::string TypeMacros(const LoadedOperator& loaded, const Combination& combination, const WordSearch* words);

// Throws Error for a type that is not modelled.
std::string KernelTypeName(ge::DataType type);

}  // namespace ascsim::operators
