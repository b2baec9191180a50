#pragma once

#include <string>

namespace clmonte {

// Replaces each line `#include <clmonte/x.cl>` with the package's file kernels/x.cl, recursively,
// keeping line numbers. Drivers cache builds by their text and would miss a changed header, and
// they disagree on how to quote an include path.
std::string expand_includes(const std::string& source);

// NVIDIA's compiler ignores `#line` in its log, and counts lines of the expanded text. This puts
// the file and line that each came from in their place. Other logs pass unchanged.
std::string locate_in_sources(const std::string& log, const std::string& expanded);

}  // namespace clmonte
