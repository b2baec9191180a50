// A kernel whose source comes from the user, described by the compiler that built it.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "ops/stream_structs.h"

namespace clmonte {

using FileVersion = std::array<int64_t, 3>;

struct Parameter {
  enum class Kind { kValue, kLocal, kReadOnly, kWritable };

  std::string name;
  std::string type;  // as the driver spells it
  Kind kind;
};

// The names of the kernels in `source`, separated by semicolons.
std::string kernel_names(Context& context, const std::string& source, const std::string& options);

class UserKernel {
 public:
  // `files` are those that `source` was read from.
  UserKernel(Context& context, const std::string& source, const std::string& options,
             const std::string& name, const std::vector<std::string>& files);

  Context& context() const { return *context_; }
  const std::vector<Parameter>& parameters() const { return parameters_; }
  StreamStructs& streams(size_t position) { return streams_[position]; }

  // Whether the build is for the context's present precision, and no file has changed since.
  bool is_current() const;

  // One to three dimensions. `local` may be empty. `local_bytes` is what `args` reserve.
  void launch(const std::vector<size_t>& global, std::vector<size_t> local,
              const std::vector<Arg>& args, double local_bytes) const;

 private:
  struct Stamp {
    std::string path;
    FileVersion version;
  };

  void check_group(const std::vector<size_t>& global, const std::vector<size_t>& local) const;

  Context* context_;
  Kernel* kernel_;
  bool uses_double_;
  std::vector<Parameter> parameters_;
  std::vector<size_t> required_group_;  // empty unless the source fixes it
  std::vector<Stamp> stamps_;
  std::map<size_t, StreamStructs> streams_;
};

}  // namespace clmonte
