// What R's C API offers under different names in different releases.
#pragma once

#include <Rversion.h>

#include "glue/glue.h"

namespace clmonte {

inline SEXP parent_environment(SEXP environment) {
#if R_VERSION >= R_Version(4, 5, 0)
  return R_ParentEnv(environment);
#else
  return ENCLOS(environment);
#endif
}

inline bool has_attributes(SEXP x) {
#if R_VERSION >= R_Version(4, 5, 0)
  return ANY_ATTRIB(x) != 0;
#else
  return ATTRIB(x) != R_NilValue;
#endif
}

// The name and value of each attribute as it is stored, so row names stay in their short form.
inline std::vector<std::pair<SEXP, SEXP>> stored_attributes(SEXP x) {
  std::vector<std::pair<SEXP, SEXP>> found;
#if R_VERSION >= R_Version(4, 6, 0)
  const auto add = [](SEXP name, SEXP value, void* to) -> SEXP {
    static_cast<decltype(found)*>(to)->emplace_back(name, value);
    return nullptr;
  };
  R_mapAttrib(x, add, &found);
#else
  for (SEXP cell = ATTRIB(x); cell != R_NilValue; cell = CDR(cell)) {
    found.emplace_back(TAG(cell), CAR(cell));
  }
#endif
  return found;
}

}  // namespace clmonte
