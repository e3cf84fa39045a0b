"""Make zips, and a wheel of this installation, with no checkout and no build tools."""

import base64
import csv
import hashlib
import io
import tomllib
import zipfile
from collections.abc import Collection
from importlib import import_module, metadata
from pathlib import Path

from autograder.course.folder import write_whole
from autograder.errors import Problem
from autograder.grading.spec import digest_files
from autograder.grading.submission import Files, read_files

CHECKOUT_PROJECT = Path(__file__).parents[2] / "pyproject.toml"
WHEEL = b"Wheel-Version: 1.0\nGenerator: rlgrade\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def zipped(files: Files, scripts: Collection[str] = ()) -> bytes:
    """The same files always give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            entry.create_system = 3  # Unix, so that the modes count
            entry.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def write_zip(path: Path, files: Files, scripts: Collection[str] = ()) -> None:
    try:
        write_whole(path, zipped(files, scripts))
    except OSError as error:
        raise Problem(f"Cannot write {path}: {error.strerror}.") from None


def package_files(package: str) -> Files:
    """An installed package's code and data, without its notebooks."""
    files = read_files(Path(str(import_module(package).__file__)).parent, limit=None)
    return {
        f"{package}/{name}": data
        for name, data in sorted(files.items())
        if not name.startswith("notebooks/") and not any(p[0] == "." for p in name.split("/"))
    }


def requirements(extra: str | None = None) -> list[str]:
    """What students need, or else what an extra adds."""
    if CHECKOUT_PROJECT.exists():  # an editable install's metadata may be older than its code
        project = tomllib.loads(CHECKOUT_PROJECT.read_text("utf-8")).get("project", {})
        if project.get("name") == "rlcourse":
            return project["optional-dependencies"][extra] if extra else project["dependencies"]
    listed = metadata.requires("rlcourse") or ()
    return [line for line in listed if (extra in line if extra else "extra ==" not in line)]


def wheel(files: Files, requires: Collection[str], commands: dict[str, str]) -> tuple[str, bytes]:
    """A wheel's name and bytes. Its version ends on a digest, so pip replaces an earlier one."""
    project = metadata.distribution("rlcourse")
    version = f"{project.version.partition('+')[0]}+course.x{digest_files(files)[:8]}"
    info = f"rlcourse-{version}.dist-info"
    fields = [
        "Metadata-Version: 2.1",
        "Name: rlcourse",
        f"Version: {version}",
        f"Requires-Python: {project.metadata['Requires-Python']}",
        *(f"Requires-Dist: {requirement}" for requirement in requires),
    ]
    scripts = ["[console_scripts]", *(f"{name} = {target}" for name, target in commands.items())]
    licence = project.read_text("licenses/LICENSE") or project.read_text("LICENSE") or ""
    startup = f"rlcourse-{version}.data/data/etc/ipython/startup/rlcourse_advice.py"
    files = files | {
        startup: files["rlcourse/advice/startup.py"],
        f"{info}/METADATA": "\n".join([*fields, ""]).encode(),
        f"{info}/WHEEL": WHEEL,
        f"{info}/LICENSE": licence.encode(),
        f"{info}/entry_points.txt": "\n".join([*scripts, ""]).encode(),
    }
    record = io.StringIO()
    rows = [(name, f"sha256={_hash(data)}", len(data)) for name, data in files.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{info}/RECORD", "", "")])
    files[f"{info}/RECORD"] = record.getvalue().encode()
    return f"rlcourse-{version}-py3-none-any.whl", zipped(files)


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
