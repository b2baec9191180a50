# Shared by the scripts here and by .ci/run, which source it from the package's root.

build_packages="r-base-dev r-cran-rcpp r-cran-cli pkg-config ocl-icd-opencl-dev pocl-opencl-icd
  libclblast-dev"
test_packages="r-cran-testthat r-cran-callr r-cran-withr r-cran-future r-cran-future.batchtools
  r-cran-knitr r-cran-boot r-cran-lme4 r-cran-lmertest r-cran-mass r-cran-mvtnorm r-cran-nlme
  r-cran-sandwich r-cran-survival r-cran-broom
  r-cran-foreach r-cran-furrr r-cran-future.apply r-cran-pbapply r-cran-purrr r-cran-dplyr"
lint_packages="r-cran-lintr clang-format clang-tidy"

cores=$(getconf _NPROCESSORS_ONLN)
export MAKEFLAGS=${MAKEFLAGS:--j$cores}

# Installs those of the Debian packages that are missing. Other systems are left to their owner,
# and `configure` says what they lack.
install_missing() {
  command -v apt-get >/dev/null || return 0
  local package missing=() sudo=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Builds the package into the library $1, quietly unless that fails, and puts that library first.
install_package() {
  mkdir -p "$1" .build
  echo "Building clmonte into $1"
  R CMD INSTALL --library="$1" . >.build/install.log 2>&1 || {
    tail -n 60 .build/install.log >&2
    return 1
  }
  export R_LIBS=$1${R_LIBS:+:$R_LIBS}
}
