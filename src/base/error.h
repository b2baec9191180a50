// The one exception type that reaches R.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace clmonte {

// R sees a condition of classes `clmonte_<kind>` and `clmonte_error`, with one bullet per hint.
class Error : public std::runtime_error {
 public:
  Error(std::string kind, const std::string& message, std::vector<std::string> hints = {})
      : std::runtime_error(message), kind_(std::move(kind)), hints_(std::move(hints)) {}

  const std::string& kind() const { return kind_; }
  const std::vector<std::string>& hints() const { return hints_; }

 private:
  std::string kind_;
  std::vector<std::string> hints_;
};

}  // namespace clmonte
