#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace ascsim {

// A symbol as the source spells it. One with C linkage stays as it is.
inline std::string Demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> readable(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                        std::free);
  return readable ? readable.get() : symbol;
}

}  // namespace ascsim
