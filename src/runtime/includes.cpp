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

class Expander {
 public:
  std::string text;

  void expand(std::istream& input, std::string name) {
    std::array<char, 1024> word{};
    int number = 1;
    mark(number, name);
    for (std::string line; std::getline(input, line);) {
      ++number;
      if (std::sscanf(line.c_str(), " # include <clmonte/%1023[^>]", word.data()) == 1) {
        include(word.data());
        mark(number, name);
        continue;
      }
      if (std::sscanf(line.c_str(), " # line %d \"%1023[^\"]", &number, word.data()) == 2) {
        name = word.data();
      }
      text += line + '\n';
    }
  }

 private:
  void mark(int number, const std::string& name) {
    text += "#line " + std::to_string(number) + " \"" + name + "\"\n";
  }

  void include(const std::string& file) {
    // Where a file includes itself, its guard would leave nothing.
    if (std::find(open_.begin(), open_.end(), file) != open_.end()) return;
    std::ifstream input(folder_ + "/" + file);
    if (!input) throw Error("build", "the package has no header <clmonte/" + file + ">.");
    open_.push_back(file);
    expand(input, "clmonte/" + file);
    open_.pop_back();
  }

  std::string folder_ = hooks().kernel_folder();
  std::vector<std::string> open_;
};

}  // namespace

std::string expand_includes(const std::string& source) {
  std::istringstream input(source);
  Expander expander;
  expander.expand(input, "kernel");
  return expander.text;
}

}  // namespace clmonte
