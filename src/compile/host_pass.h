// What the host's compiler gets in place of device code.
#pragma once

#include <optional>

#include "compile/entries.h"
#include "compile/text_edits.h"

namespace ascsim::compile {

// Whether the source may have device code in some pass.
bool MayHaveDeviceCode(const TokenStream& tokens);

// Replaces the body of each kernel by a call of its device code. Unless `keeps_helpers`, it also takes out the bodies
// of the other device functions, which only clang has to understand.
void ReplaceDeviceCode(const TokenStream& tokens, const std::vector<Entry>& entries, bool keeps_helpers,
                       TextEdits& edits);

// Text for the end of a device pass: the array `table`, with the KernelCode of each entry.
std::string CodeTable(const TokenStream& tokens, const std::vector<Entry>& entries, CoreKind pass,
                      const std::string& table);

// Text for the end of the host's pass, which tells the runtime about the kernels. `tables` has the symbol of the array
// for each kind of core, or is empty where there is none. `program` is null in an image, whose caller has the say.
std::string Registration(const std::vector<Entry>& entries, const std::array<std::string, 2>& tables,
                         const ProgramRequest* program, const std::vector<std::string>& origin);

}  // namespace ascsim::compile
