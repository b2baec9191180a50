#pragma once

#include <string>

namespace clmonte {

// Replaces each line `#include <clmonte/x.cl>` with the package's file kernels/x.cl, recursively,
// keeping line numbers. Drivers cache builds by their text and would miss a changed header, and
// they disagree on how to quote an include path.
std::string expand_includes(const std::string& source);

}  // namespace clmonte
