#pragma once

#include <string>

namespace ascsim {

// Every instruction and library call, with its types and its evidence, as Markdown.
std::string ReferencePage();

}  // namespace ascsim
