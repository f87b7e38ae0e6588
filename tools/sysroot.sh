#!/usr/bin/env bash
# Gathers in a folder what a build for another system needs, from Debian's archive, and installs
# nothing. The last file that it writes is cross.ini, for Meson.
# Usage: tools/sysroot.sh windows|aarch64|armhf FOLDER
set -euo pipefail
shopt -s inherit_errexit

target=$1
root=$(realpath --canonicalize-missing "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$root" "$work/lists/partial"
cd "$work"

own_apt() {
  apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o APT::Sandbox::User=root "$@"
}

# open_archive TYPE: the system's own mirror and release, as that type of line in sources.list.
open_archive() {
  local release mirrors
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt expands it
  mapfile -t mirrors < <(apt-get indextargets --format '$(REPO_URI)' "Codename: $release")
  echo "$1 ${mirrors[0]:?run apt-get update first} $release main" >sources.list
  own_apt update
}

# write_cross_file TRIPLET SYSTEM FAMILY EMULATOR PROPERTIES
write_cross_file() {
  cat >"$root/cross.ini" <<EOF
[binaries]
c = '$1-gcc${variant:-}'
ar = '$1-ar'
strip = '$1-strip'
pkgconfig = 'pkg-config'
exe_wrapper = $4

[host_machine]
system = '$2'
cpu_family = '$3'
cpu = '$3'
endian = 'little'

[properties]
needs_exe_wrapper = true
$5
EOF
}

# gather_linux DEBIAN_ARCHITECTURE TRIPLET FAMILY
gather_linux() {
  local package packages=(libcmocka{0,-dev} libjansson{4,-dev} libxxhash{0,-dev}
    ocl-icd-{libopencl1,opencl-dev} opencl-c-headers)
  open_archive "deb [arch=$1]"
  own_apt -o "APT::Architecture=$1" -o "APT::Architectures=$1" download "${packages[@]}"
  for package in *.deb; do dpkg-deb --extract "$package" "$root"; done
  write_cross_file "$2" linux "$3" "['qemu-$3', '-L', '/usr/$2']" "sys_root = '$root'
pkg_config_libdir = ['$root/usr/lib/$2/pkgconfig', '$root/usr/share/pkgconfig']"
}

# build_for_windows SOURCE_PACKAGE [CMAKE_OPTION...]
build_for_windows() {
  own_apt source --download-only "$1"
  mkdir "$1"
  tar --extract --strip-components 1 --directory "$1" --file "$1"_*.orig.tar.?z
  cmake -S "$1" -B "$1/build" -G Ninja -Wno-dev --log-level WARNING -DCMAKE_SYSTEM_NAME=Windows \
    "-DCMAKE_C_COMPILER=$mingw-gcc$variant" "-DCMAKE_INSTALL_PREFIX=$root" \
    '-DCMAKE_C_FLAGS=-w -D__USE_MINGW_ANSI_STDIO' "${@:2}"
  cmake --build "$1/build" --target install >/dev/null
}

# describe NAME CFLAGS LIBS: a package for pkg-config.
describe() {
  printf '%s\n' "Name: $1" "Description: $1" 'Version: 1' "Cflags: -I$root/include $2" "Libs: $3" \
    >"$root/lib/pkgconfig/$1.pc"
}

gather_windows() {
  local mingw=x86_64-w64-mingw32 variant=-win32
  open_archive deb-src
  build_for_windows jansson -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON
  build_for_windows cmocka -DWITH_EXAMPLES=OFF
  cp -r /usr/include/{CL,clblast_c.h,xxhash.h} "$root/include"
  cp /usr/lib/*/wine/x86_64-windows/opencl.dll "$root/lib"
  describe OpenCL '' "$root/lib/opencl.dll"
  describe libxxhash -DXXH_INLINE_ALL ''
  # Meson puts MinGW's ld first on the path, where PoCL looks for the system's.
  write_cross_file $mingw windows x86_64 "['env', 'PATH=/usr/bin', 'wine']" \
    "pkg_config_libdir = '$root/lib/pkgconfig'"
}

case $target in
  windows) gather_windows ;;
  aarch64) gather_linux arm64 aarch64-linux-gnu aarch64 ;;
  armhf) gather_linux armhf arm-linux-gnueabihf arm ;;
  *) echo "unknown target: $target" >&2 && exit 2 ;;
esac
