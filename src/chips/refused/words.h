// The names and headers of the vendor's toolkit that ascsim does not supply, each with its reason.
// They are data and not declarations, so they cost a kernel no time, and never clash with its own names.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace ascsim::chips {

// `words` are parted by white space, and a word may have one '*' for any text.
//
// In a list of names, "A::B::" or "::" gives the namespace of the names after it. After "C." come names that count only
// where the source gives the scope C: members of a class, and names that operators often use for things of their own.
// In a list of headers, "a/b/" or "/" gives the folder of those after it. A header is known by the end of its path,
// since the vendor's builds search several folders of the toolkit.
struct RefusedGroup {
  std::string_view reason;
  std::string_view words;
};

// Our headers do not declare these.
std::span<const RefusedGroup> RefusedKernelNames();
std::span<const RefusedGroup> RefusedHostNames();

// Our headers declare these, so that code which never calls them builds. The library does not define them.
std::span<const RefusedGroup> RefusedFunctions();

std::span<const RefusedGroup> RefusedHeaders();

struct RefusedWord {
  std::string_view place;  // Its scope or its folder, with the closing mark.
  std::string_view word;
  std::string_view reason;
};

std::vector<RefusedWord> WordsOf(std::span<const RefusedGroup> groups);

}  // namespace ascsim::chips
