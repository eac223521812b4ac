"""Builds handlegen's wheel, for pip (PEP 517) and for 'ninja dist': wheel_backend.py FOLDER."""

import base64
import hashlib
import io
import platform
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

VERSION = Path("VERSION").read_text().strip()
NAME = f"handlegen-{VERSION}"
PLUGIN = Path("standin/python/handlegen_fake.py")
METADATA = f"""Metadata-Version: 2.1
Name: handlegen
Version: {VERSION}
Summary: Generates a counted handle layer over the CUDA driver, and runs programs without a GPU
Requires-Python: >=3.9
"""


def platform_tag(fake_driver: Path) -> str:
    """The command is static, so only the fake driver limits the systems that the wheel suits."""
    listing = subprocess.check_output(["objdump", "-p", fake_driver], text=True)
    minors = [int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", listing)]
    machine = platform.machine()
    return f"manylinux_2_{max(minors)}_{machine}" if minors else f"linux_{machine}"


def wheel_contents(staged: Path, tag: str) -> dict[str, bytes]:
    """pip puts scripts in bin/ and data beside it, which is how the command finds the fake."""
    contents = {PLUGIN.name: PLUGIN.read_bytes()}
    for path in sorted(staged.rglob("*")):
        name = str(path.relative_to(staged))
        if path.is_file():
            place = f"scripts/{path.name}" if name.startswith("bin/") else f"data/{name}"
            contents[f"{NAME}.data/{place}"] = path.read_bytes()
    info = {
        "METADATA": METADATA,
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: handlegen\nRoot-Is-Purelib: false\nTag: {tag}\n",
        "entry_points.txt": next(PLUGIN.parent.glob("*.dist-info/entry_points.txt")).read_text(),
    }
    return contents | {f"{NAME}.dist-info/{name}": text.encode() for name, text in info.items()}


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with tempfile.TemporaryDirectory() as staged:
        subprocess.check_call(["packaging/binaries", staged])
        tag = "py3-none-" + platform_tag(Path(staged, "lib/handlegen/libcuda.so.1"))
        contents = wheel_contents(Path(staged), tag)
    record = f"{NAME}.dist-info/RECORD"
    lines = [record_line(name, data) for name, data in contents.items()]
    contents[record] = "".join([*lines, f"{record},,\n"]).encode()
    wheel = Path(wheel_directory, f"{NAME}-{tag}.whl")
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/scripts/" in name else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel.name


def source_files() -> list[str]:
    """An unpacked archive has no git to ask."""
    if Path(".git").exists():
        return subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\0")[:-1]
    names = (str(path) for path in Path().rglob("*") if path.is_file())
    products = r"(out/)?build/|\.deps/|PKG-INFO$|.*__pycache__/"
    return sorted(name for name in names if not re.match(products, name))


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
    return entry


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz", compresslevel=6) as archive:
        for name in source_files():
            archive.add(name, f"{NAME}/{name}", filter=without_owner)
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(METADATA.encode())
        archive.addfile(entry, io.BytesIO(METADATA.encode()))
    return f"{NAME}.tar.gz"


if __name__ == "__main__":
    build_sdist(sys.argv[1])
    build_wheel(sys.argv[1])
