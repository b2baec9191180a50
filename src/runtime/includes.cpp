#include "runtime/includes.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <vector>

#include "base/error.h"
#include "runtime/hooks.h"

namespace clmonte {
namespace {

// Where a line of text came from, as `#line` directives tell it.
struct Origin {
  std::string file;
  int line = 1;

  std::string directive() const { return "#line " + std::to_string(line) + " \"" + file + "\"\n"; }

  // Moves to the line after `text`.
  void pass(const std::string& text) {
    std::array<char, 1024> name{};
    ++line;
    if (std::sscanf(text.c_str(), " # line %d \"%1023[^\"]", &line, name.data()) == 2) {
      file = name.data();
    }
  }
};

class Expander {
 public:
  std::string text;

  void expand(std::istream& input, Origin origin) {
    std::array<char, 1024> header{};
    text += origin.directive();
    for (std::string line; std::getline(input, line);) {
      origin.pass(line);
      if (std::sscanf(line.c_str(), " # include <clmonte/%1023[^>]", header.data()) == 1) {
        include(header.data());
        text += origin.directive();
      } else {
        text += line + '\n';
      }
    }
  }

 private:
  void include(const std::string& file) {
    // Where a file includes itself, its guard would leave nothing.
    if (std::find(open_.begin(), open_.end(), file) != open_.end()) return;
    std::ifstream input(folder_ + "/" + file);
    if (!input) throw Error("build", "the package has no header <clmonte/" + file + ">.");
    open_.push_back(file);
    expand(input, {"clmonte/" + file});
    open_.pop_back();
  }

  std::string folder_ = hooks().kernel_folder();
  std::vector<std::string> open_;
};

}  // namespace

std::string expand_includes(const std::string& source) {
  std::istringstream input(source);
  Expander expander;
  expander.expand(input, {"kernel"});
  return expander.text;
}

std::string locate_in_sources(const std::string& log, const std::string& expanded) {
  std::vector<Origin> origins{{"kernel"}};
  std::istringstream source(expanded);
  for (std::string line; std::getline(source, line);) {
    origins.push_back(origins.back());
    origins.back().pass(line);
  }
  std::string located;
  std::istringstream messages(log);
  for (std::string message; std::getline(messages, message);) {
    size_t line = 0;
    int prefix = 0;
    if (std::sscanf(message.c_str(), "<kernel>:%zu%n", &line, &prefix) == 1 && line >= 1 &&
        line <= origins.size()) {
      const Origin& origin = origins[line - 1];
      message.replace(0, prefix, origin.file + ":" + std::to_string(origin.line));
    }
    located += (located.empty() ? "" : "\n") + message;
  }
  return located;
}

}  // namespace clmonte
