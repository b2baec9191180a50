// A frame with a formula fused into it. Source is written once for each structure of formula.
#pragma once

#include <functional>

#include "lazy/source.h"
#include "ops/spans.h"

namespace clmonte::lazy {

// Whether neighbouring work items take neighbouring elements, as on a GPU, and not a run each.
bool is_wide(const Context& context);
// Makes a CPU do so too, which lets tests run the GPU's kernels without one.
void force_wide(bool force);

// Elements for one work item of a CPU: enough to hide its start, few enough to share among cores.
constexpr size_t kCpuRun = size_t{1} << 14;
// As MOST_GROUP_SIZE in kernels/array.cl.
constexpr size_t kMostGroupSize = 256;

// A GPU's work item takes several elements of a light formula at once, to have more loads in
// flight.
inline size_t batch_for(const Array& x) { return cost_of(x) < 10 * kLoadCost ? 4 : 1; }

class FusedKernel {
 public:
  // `frame` names a file of kernels. `write` adds what that needs, and may depend only on
  // `variant` and on the structure of `x`.
  FusedKernel(const Array& x, const std::string& frame, const std::string& variant,
              const std::function<void(Source&)>& write);

  // A power of two, and 1 unless the device is wide.
  size_t group_size(const std::string& kernel) const;

  // The kernel takes the number of its first work item, then `arguments`, then OPERANDS. `work` is
  // the instructions for one item, by which a long job is cut into short launches.
  void launch(const std::string& kernel, size_t items, double work, std::vector<Arg> arguments);

 private:
  Context& context_;
  DeviceProgram* program_;
  std::vector<Arg> operands_;
};

}  // namespace clmonte::lazy
