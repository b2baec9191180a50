#include "compiler/matching.h"

namespace clmonte::compiler {

std::vector<size_t> match_formals(Builder& b, const Named<const Syntax*>& formals,
                                  const Named<Ref>& args) {
  const size_t none = formals.size();
  size_t dots = 0;
  while (dots < none && formals[dots].first != "...") ++dots;
  std::vector<size_t> chosen(args.size(), none);
  std::vector<bool> taken(none);

  // What is free at the start of a pass must fit one way only.
  const auto by_name = [&](size_t candidates, bool exact) {
    const std::vector<bool> taken_before = taken;
    for (size_t a = 0; a < args.size(); ++a) {
      const std::string& name = args[a].first;
      if (name.empty() || chosen[a] != none) continue;
      for (size_t f = 0; f < candidates; ++f) {
        const std::string& formal = formals[f].first;
        const bool fits = exact ? formal == name : formal.rfind(name, 0) == 0;
        if (!fits || taken_before[f] || f == dots) continue;
        if (chosen[a] != none) {
          b.fail({"argument " + std::to_string(a + 1) + " matches multiple formal arguments"});
        }
        if (taken[f]) {
          b.fail({"formal argument \"" + formal + "\" matched by multiple actual arguments"});
        }
        chosen[a] = f;
        taken[f] = true;
      }
    }
  };
  if (std::any_of(args.begin(), args.end(), [](auto& arg) { return !arg.first.empty(); })) {
    by_name(none, true);
    by_name(dots, false);
  }

  size_t next = 0;
  for (size_t a = 0; a < args.size(); ++a) {
    while (next < dots && taken[next]) ++next;
    if (args[a].first.empty() && next < dots) chosen[a] = next++;
  }
  return chosen;
}

}  // namespace clmonte::compiler
