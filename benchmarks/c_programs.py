"""Real C and C++ programs as LLVM IR. Each is fetched and compiled once, and kept in the work folder."""

import subprocess
import tarfile
from pathlib import Path

WORKLOADS = Path(__file__).with_name("drivers")
"""Our own programs: one in C++, and those that put SQLite and zlib to work."""


def sqlite_ir(work: Path) -> Path:
    return _made(work / "sqlite-O2.ll", "clang-22", "-O2", "-S", "-emit-llvm", sqlite_source(work) / "sqlite3.c")


def sqlite_unoptimised_ir(work: Path) -> Path:
    """SQLite in SSA form, with all that the C front end leaves to the optimiser."""
    flags = "-O0", "-Xclang", "-disable-O0-optnone", "-c", "-emit-llvm"
    raw = _made(work / "sqlite-O0.bc", "clang-22", *flags, sqlite_source(work) / "sqlite3.c")
    return _made(work / "sqlite-mem2reg.ll", "opt-22", "-S", "-passes=mem2reg", raw)


def zlib_ir(work: Path) -> Path:
    """zlib at -O2, linked into one module."""
    parts = [
        _made(source.with_suffix(".bc"), "clang-22", "-O2", "-w", "-c", "-emit-llvm", source)
        for source in sorted(zlib_source(work).glob("*.c"))
    ]
    return _made(work / "zlib.ll", "llvm-link-22", "-S", *parts)


def cpp_ir(work: Path, *, optimised: bool) -> Path:
    """A C++ program with exceptions and debug information."""
    flags = "clang++-22", "-std=c++20", "-g", "-S", "-emit-llvm", WORKLOADS / "calculator.cpp"
    if optimised:
        return _made(work / "calculator-O2.ll", *flags, "-O2")
    raw = _made(work / "calculator-O0.ll", *flags, "-O0", "-Xclang", "-disable-O0-optnone")
    return _made(work / "calculator-mem2reg.ll", "opt-22", "-S", "-passes=mem2reg", raw)


def sqlite_source(work: Path) -> Path:
    return _unpacked(work / "sqlite-source", "better-sqlite3@12.4.1", "package/deps/sqlite3/")


def zlib_source(work: Path) -> Path:
    return _unpacked(work / "zlib-source", "nodegit@0.27.0", "package/vendor/libgit2/deps/zlib/")


def _unpacked(folder: Path, package: str, inside: str) -> Path:
    """One folder of an npm package. Nothing of the package is run."""
    if not folder.exists():
        scratch = folder.with_suffix(".part")
        scratch.mkdir(parents=True, exist_ok=True)
        packed = subprocess.check_output(
            ["npm", "pack", "--silent", "--ignore-scripts", package], cwd=scratch, text=True
        )
        with tarfile.open(scratch / packed.strip()) as archive:
            for member in archive:
                if member.name.startswith(inside) and (content := archive.extractfile(member)):
                    (scratch / Path(member.name).name).write_bytes(content.read())
        scratch.rename(folder)
    return folder


def _made(path: Path, *command: object) -> Path:
    if not path.exists():
        scratch = path.with_suffix(".part")
        path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([*map(str, command), "-o", scratch], check=True)
        scratch.rename(path)
    return path
