#include "linalg/blas_tuning.h"

#ifdef HAVE_CLBLAST

#include <set>

namespace clmonte::linalg {
namespace {

using Parameters = std::unordered_map<std::string, size_t>;

// The kernel for large products, which works on padded copies. A group of m_items by n_items
// computes a tile of m by n, with vectors of the given widths.
Parameters padded_kernel(size_t m, size_t n, size_t m_items, size_t n_items, size_t m_width,
                         size_t n_width, bool uses_local_memory) {
  const size_t local = uses_local_memory ? 1 : 0;
  return {{"GEMMK", 0},       {"KREG", 1},        {"KWG", 16},        {"KWI", 2},
          {"MWG", m},         {"NWG", n},         {"MDIMA", m_items}, {"MDIMC", m_items},
          {"NDIMB", n_items}, {"NDIMC", n_items}, {"VWM", m_width},   {"VWN", n_width},
          {"SA", local},      {"SB", local},      {"STRM", local},    {"STRN", local}};
}

// The kernel for the others, which works in place on square tiles.
Parameters direct_kernel(size_t tile, size_t m_items, size_t n_items, size_t unroll) {
  return {{"WGD", tile},       {"KWID", unroll},    {"MDIMAD", m_items}, {"MDIMCD", m_items},
          {"NDIMBD", n_items}, {"NDIMCD", n_items}, {"VWMD", 1},         {"VWND", 1},
          {"PADA", 1},         {"PADB", 1}};
}

bool contains(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

}  // namespace

void tune_blas(const DeviceInfo& device, clblast::Precision precision) {
  static std::set<std::pair<cl_device_id, clblast::Precision>> tuned;
  if (!tuned.emplace(device.id, precision).second) return;
  const auto use = [&](const char* kernel, const Parameters& parameters) {
    check(
        static_cast<cl_int>(clblast::OverrideParameters(device.id, kernel, precision, parameters)),
        "take CLBlast's parameters");
  };
  const size_t per_16_bytes = precision == clblast::Precision::kDouble ? 2 : 4;

  if (contains(device.name, "H100") || contains(device.name, "H200")) {
    use("Xgemm", padded_kernel(128, 64, 16, 8, per_16_bytes, per_16_bytes, true));
    use("XgemmDirect", direct_kernel(32, 8, 8, 8));
  } else if (!device.is_gpu && device.platform == "Portable Computing Language") {
    // One item with a tile in vector registers. The direct kernel is then only built, never run,
    // so it gets the shape that builds fastest.
    use("Xgemm", padded_kernel(8 * per_16_bytes, 4, 1, 1, 2 * per_16_bytes, 1, false));
    use("XgemmDirect", direct_kernel(8, 8, 8, 1));
    use("GemmRoutine", {{"XGEMM_MIN_INDIRECT_SIZE", 1}});
  } else {
    // CLBlast 1.5 has faults in its second kernel (GEMMK = 1), which its tables pick for some
    // cards.
    Parameters chosen;
    clblast::RetrieveParameters(device.id, "Xgemm", precision, chosen);
    if (chosen["GEMMK"] != 0) use("Xgemm", padded_kernel(64, 64, 16, 8, 2, 2, true));
  }
}

}  // namespace clmonte::linalg

#endif
