#!/usr/bin/env bash
# Uses the last commit as another project would, from outside the checkout.
set -euo pipefail
checkout=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export POCL_CACHE_DIR=$work/pocl TILEWRIGHT_CACHE_DIR=$work/cache TILEWRIGHT_TUNING_FILE=$work/tuning

# check NAME: runs the function, and shows its output only if it fails.
check() {
  set +e
  (
    set -ex
    "$1"
  ) >log 2>&1
  local status=$?
  set -e
  ((status == 0)) || cat log
  echo "$( ((status == 0)) && echo ok || echo FAILED): ${1//_/ }"
  return $status
}

# defined FILE [NM_OPTION]: the global symbols that a library defines.
defined() { nm --defined-only --extern-only --format=just-symbols "$@" | sort -u; }

needs_tilewright() { readelf --dynamic "$1" | grep 'NEEDED.*\[libtilewright\.so\.0\]'; }

archive_builds_and_installs() {
  git clone --quiet "$checkout" origin
  meson setup origin/build origin -Dtests=disabled -Dcommand=disabled -Dclblast=disabled
  meson dist -C origin/build --no-tests --formats gztar
  mkdir unpacked
  tar -xf origin/build/meson-dist/tilewright-*.tar.gz -C unpacked --strip-components 1
  CXX=false meson setup unpacked/build unpacked --prefix "$work/prefix" --libdir lib \
    --buildtype release --werror -Dtests=disabled
  meson install -C unpacked/build
  cp -r unpacked/tests/package/user unpacked/examples/{smallest.c,opencl_setup.h} .
  mv smallest.c opencl_setup.h user
  rm -r unpacked
}

command_runs_and_has_a_man_page() {
  prefix/bin/tilewright dump --shape 64x64x64 | grep -c kernel
  man --warnings --manpath prefix/share/man tilewright 2>warnings | grep SYNOPSIS
  test ! -s warnings
}

library_exports_exactly_what_its_headers_declare() {
  diff <(defined --dynamic prefix/lib/libtilewright.so) \
    <(cat prefix/include/tilewright/*.h | grep -oP '^TW_API [^(]*\b\Ktw_\w+(?=\()' | sort -u)
}

static_library_defines_only_tw_symbols() {
  diff <(defined prefix/lib/libtilewright.a) <(defined prefix/lib/libtilewright.a | grep '^tw_')
}

clblast_layer_exports_only_its_entry_points() {
  diff <(defined --dynamic --demangle prefix/lib/libtilewright-clblast.so |
    sed 's/^clblast::StatusCode //; s/(.*//' | sort) \
    <(printf '%s\n' {CLBlast,clblast::}ClearCache \
      CLBlast{S,D,H,C,Z}{gemm{,Batched,StridedBatched,WithTempBuffer},gemv,GemmTempBufferSize} \
      clblast::{Gemm{,Batched,StridedBatched,TempBufferSize},Gemv}'<'{float,double,'unsigned short','std::complex<'{float,double}'> '}'>' |
      sort)
}

libraries_need_no_cpp_runtime() {
  readelf --dynamic prefix/lib/libtilewright{,-clblast}.so >needed
  grep 'NEEDED.*libOpenCL' needed
  ! grep 'NEEDED.*c++' needed
}

# Each header must stand alone, and only those that need a device may include OpenCL's.
generator_headers_need_no_opencl() {
  mkdir -p no-opencl/CL
  for header in /usr/include/CL/*; do echo '#error OpenCL' >"no-opencl/CL/${header##*/}"; done
  local strict=(-fsyntax-only -Wall -Wextra -Wpedantic -Werror -Ino-opencl -Iprefix/include)
  for header in prefix/include/tilewright/*.h; do
    if [[ $header == */@(binding|cache|tilewright|tune).h ]]; then
      cc "${strict[@]}" -x c "$header" 2>errors && return 1
      grep '#error OpenCL' errors
    else
      cc "${strict[@]}" -x c -std=c99 "$header"
      c++ "${strict[@]}" -x c++ -std=c++11 "$header"
    fi
  done
}

# shellcheck disable=SC2046  # pkg-config's output is a list of words.
pkg_config_serves_c_and_cpp() {
  export PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig
  cc user/smallest.c -o from-c $(pkg-config --cflags --libs tilewright)
  c++ user/main.cpp -o from-cpp $(pkg-config --cflags --libs tilewright)
  needs_tilewright from-c
  LD_LIBRARY_PATH=prefix/lib ./from-c
  LD_LIBRARY_PATH=prefix/lib ./from-cpp
  cc user/smallest.c -o from-static $(pkg-config --cflags --libs --static tilewright |
    sed 's/-ltilewright/-l:libtilewright.a/')
  ./from-static
}

cmake_finds_a_moved_installation() {
  mv prefix 'moved prefix'
  cmake -S user -B by-cmake "-DCMAKE_PREFIX_PATH=$work/moved prefix"
  cmake --build by-cmake
  needs_tilewright by-cmake/from-c
  needs_tilewright by-cmake/from-static && return 1
  by-cmake/from-c
  by-cmake/from-cpp
  by-cmake/from-static
}

subproject_builds_only_the_library() {
  mkdir user/subprojects
  cat >user/subprojects/tilewright.wrap <<EOF
[wrap-git]
url = file://$work/origin
revision = head
EOF
  meson setup by-meson user --wrap-mode forcefallback
  meson compile -C by-meson
  by-meson/from-c
  by-meson/from-cpp
  test -d by-meson/subprojects/tilewright/src/package
  for part in src/clblast tools examples tests; do test ! -e by-meson/subprojects/tilewright/$part; done
}

check archive_builds_and_installs
check command_runs_and_has_a_man_page
check library_exports_exactly_what_its_headers_declare
check static_library_defines_only_tw_symbols
check clblast_layer_exports_only_its_entry_points
check libraries_need_no_cpp_runtime
check generator_headers_need_no_opencl
check pkg_config_serves_c_and_cpp
check cmake_finds_a_moved_installation
check subproject_builds_only_the_library
