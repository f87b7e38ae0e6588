"""Compiles a dump for a vendor's instruction set, with no device."""

import glob
import os
import re

from dumps import CLANG, header, run

AMD_BITCODE = "/usr/lib/*/amdgcn/bitcode"
# Debian's library is older than most devices. A version of the same family does for them.
AMD_LIBRARIES = """opencl ocml ockl oclc_abi_version_500 oclc_daz_opt_off
    oclc_correctly_rounded_sqrt_off oclc_finite_only_off oclc_unsafe_math_off""".split()
NVIDIA_BUILTINS = "/usr/lib/clc/nvptx64--nvidiacl.bc"
NVIDIA_DEVICES = {
    "turing": "sm_75",
    "a100": "sm_80",
    "ada": "sm_89",
    "h100": "sm_90",
    "blackwell": "sm_100",
    "blackwell-rtx": "sm_120",
}
# NVIDIA's driver optimises otherwise than clang, which may leave ptxas a few words to spill.
STRAY_BYTES = 64
os.environ["PATH"] += f":/usr/local/cuda/bin:{os.getcwd()}/build-ptxas/bin"


def link_flags(libraries):
    return [w for path in libraries for w in ("-Xclang", "-mlink-builtin-bitcode", "-Xclang", path)]


def amd_assembly(source, device):
    wide = "on" if device.startswith(("gfx8", "gfx9")) else "off"
    version = "803" if device == "gfx803" else "90a" if wide == "on" else "1030"
    names = [*AMD_LIBRARIES, f"oclc_isa_version_{version}", f"oclc_wavefrontsize64_{wide}"]
    libraries = [glob.glob(f"{AMD_BITCODE}/{name}.bc")[0] for name in names]
    flags = f"-x cl -O3 -S -Werror -target amdgcn-amd-amdhsa -mcpu={device} -nogpulib -o - -"
    options = header(source, "Build options")
    return run(CLANG, *options.split(), *link_flags(libraries), *flags.split(), input=source)


def amd_scratch_bytes(assembly):
    return max(map(int, re.findall(r"\.private_segment_fixed_size: (\d+)", assembly)))


def intel_assembly(source, device, folder):
    """Gives the compiler's log too."""
    (folder / "kernel.cl").write_text(source)
    listings = {"IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": str(folder)}
    command = ["ocloc", "-file", "kernel.cl", "-device", device]
    options = header(source, "Build options") + " -cl-intel-greater-than-4GB-buffer-required"
    # Meson fills new memory with a byte of its choice, and ocloc aborts on some of them.
    environment = os.environ | listings | {"MALLOC_PERTURB_": "0"}
    log = run(*command, "-options", options, cwd=folder, env=environment)
    # It compiles a kernel that spills a second time, and that try's listing sorts first.
    paths = sorted(folder.glob("*.asm"), reverse=True)
    kept = {path.name.split("entry")[1]: path for path in paths}
    return log, "".join(path.read_text() for path in kept.values())


def intel_scratch_bytes(assembly):
    return sum(map(int, re.findall(r"//\.(?:spill|private memory) size (\d+)", assembly)))


def to_ptx(source, device):
    # This clang knows no Blackwell, whose kernels use only what Ada has.
    known = "sm_89" if int(device[3:]) > 90 else device
    flags = f"-x cl -O3 -S -Werror -target nvptx64-unknown-nvidiacl -march={known} -o - -"
    options = [word for word in header(source, "Build options").split() if "-nv-" not in word]
    flags += " -Xclang -target-feature -Xclang +ptx85"
    ptx = run(CLANG, *options, *link_flags([NVIDIA_BUILTINS]), *flags.split(), input=source)
    # The driver states the work-group's size, which bounds the registers; clang does not.
    units = re.search(r"Launch: \w*matmul.*local size (\d+)", source)[1]
    return re.sub(r"(\.entry \w*matmul\([^)]*\))", rf"\1\n.reqntid {units}, 1, 1", ptx)


def ptxas_log(source, ptx, device, folder):
    if device != "sm_90a":
        # ptxas holds other targets to 48 KiB; whether a driver does is the guard's to find.
        ptx = re.sub(r"(\.shared .*_memory)\[\d+\]", r"\1[49152]", ptx)
    (folder / "kernel.ptx").write_text(ptx)
    cap = re.findall(r"-cl-nv(-maxrregcount=\d+)", source)
    return run("ptxas", "-v", f"-arch={device}", *cap, "kernel.ptx", cwd=folder)


def nvidia_scratch_bytes(log):
    return max(map(int, re.findall(r"(\d+) bytes stack frame", log)))


def busiest_loop(listing, multiply):
    """The multiplies and all the instructions of the tightest loop that has most of the former."""
    labels, counts, loops = {}, [0], []
    for line in listing.splitlines():
        code = re.sub(r"//.*|;.*", "", line).strip()
        if code.endswith(":"):
            labels[code[:-1]] = len(counts) - 1
        elif code and code[0] not in ".{}":
            counts.append(counts[-1] + len(re.findall(multiply, code)))
            starts = [labels[word] for word in code.split()[1:] if word in labels]
            loops += [(counts[-1] - counts[at], len(counts) - 1 - at) for at in starts]
    most = max(multiplies for multiplies, _ in loops)
    return min((loop for loop in loops if 2 * loop[0] >= most), key=lambda loop: loop[1])
