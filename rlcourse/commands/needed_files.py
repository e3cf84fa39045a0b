"""Find the files beside a notebook that it needs. They are what `submit` packs and `check` has."""

import ast
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from rlcourse.cells import MAX_BYTES, MAX_FILES, Cell, Notebook, is_unedited
from rlcourse.checking.runner import statements
from rlcourse.checking.runner.names import parse

UPLOAD_FOLDER = "to-upload"
EXPORTED_PACKAGE = "my_rl"
NEW_VERSION = ".py.new"  # what `export` writes beside a module that it must keep
PLACEHOLDER = "KEEP"
MAX_NAME = 255  # characters; a longer string is no file's name
_LINK = re.compile(r"""\]\(\s*<([^>\n]+)>|\]\(\s*([^)\s]+)|(?:src|href)=["']([^"'\n]+)""")
_PATH_MAGIC = re.compile(r"^[ \t]*%(?:run|cd)\b(.*)", re.M)


class Needs(NamedTuple):
    """The files and packages that a notebook needs in order to run elsewhere."""

    files: dict[str, bytes]  # by their paths from the notebook's folder
    left_out: list[str]  # what it names, but is past the limits or cannot be read
    packages: set[str]  # the other top-level modules that it imports


def needs_of(notebook: Notebook, folder: Path, room: int = MAX_BYTES) -> Needs:
    """The modules that it imports, and the files and folders that it names in quotes or links."""
    files: dict[str, bytes] = {}
    left_out, seen, imported = [], set[Path](), set[str]()
    own = (cell for cell in notebook["cells"] if not is_unedited(cell) or _imports_exported(cell))
    texts = [(cell["cell_type"], cell["source"], folder) for cell in own]
    for kind, text, home in texts:
        for path in _mentioned(kind, text, [folder, home], imported):
            if path in seen or not _may_be_handed_in(path, folder):
                continue
            seen.add(path)
            if (found := _read(path, folder, room, MAX_FILES - 1 - len(files))) is None:
                left_out.append(path.relative_to(folder).as_posix())
                continue
            for name in sorted(found.keys() - files.keys()):
                files[name], room = found[name], room - len(found[name])
                if name.endswith(".py"):
                    source = found[name].decode("utf-8-sig", "replace")
                    texts.append(("code", source, (folder / name).parent))
    for name in [name for name in files if name.endswith(f"/{PLACEHOLDER}")]:
        if sum(other.startswith(name.removesuffix(PLACEHOLDER)) for other in files) > 1:
            del files[name]
    own_modules = {part.removesuffix(".py") for name in files for part in name.split("/")}
    return Needs(files, left_out, imported - own_modules)


def _imports_exported(cell: Cell) -> bool:
    """The project's own cells import from the package that `rlcourse export` writes."""
    return cell["cell_type"] == "code" and f"from {EXPORTED_PACKAGE}." in cell["source"]


def imports_of(notebook: Notebook) -> set[str]:
    code = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code")
    return {module for source in code for node in _nodes(source) for module in _modules(node)}


def _mentioned(kind: str, text: str, homes: list[Path], imported: set[str]) -> Iterator[Path]:
    """Every path that a cell or a module may mean. Its imports are added to `imported`."""
    words: list[str] = []
    given: list[str] = []  # to an import or a magic. Only these may be other notebooks.
    if kind == "markdown":
        words += [unquote("".join(link)) for link in _LINK.findall(text)]
    elif kind == "code":
        given = [word.strip("'\"") for line in _PATH_MAGIC.findall(text) for word in line.split()]
        for node in _nodes(text):
            words += _quoted(node)
            imported.update(_modules(node))
            given += [module for module in _modules(node) if module != "rlcourse"]
        words += given + [f"{word}.py" for word in given]
    for word in words:
        is_wanted = word in given or not word.endswith(".ipynb")
        if is_wanted and 0 < len(word) <= MAX_NAME and word.isprintable():
            for home in homes:
                path = Path(os.path.normpath(home / word))
                if "*" in path.name and "**" not in path.name and path.is_relative_to(homes[0]):
                    yield from (p for p in path.parent.glob(path.name) if p.suffix != ".ipynb")
                yield path


def _quoted(node: ast.AST) -> list[str]:
    """The names that a string may stand for. In f"runs/seed_{k}.npy", the braces are a `*`."""
    if isinstance(node, ast.JoinedStr):
        word = "".join(str(p.value) if isinstance(p, ast.Constant) else "*" for p in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        word = re.sub(r"\{\w*\}|%\d*[ds]", "*", node.value)
    else:
        return []
    word = re.sub(r"\*+", "*", word)
    readings = [word, word.removeprefix("*").lstrip("/")]  # as after os.getcwd()
    # A pattern needs a folder or an ending of its own. f"{done}/{total}" is only a message.
    return [name for name in readings if "*" not in name or re.search(r"\w/|\.\w+$", name)]


def _nodes(source: str) -> Iterator[ast.AST]:
    for statement in statements.split(statements.tidy(source)):
        if tree := parse(statement.source):
            yield from ast.walk(tree)


def _modules(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module.partition(".")[0]]
    return []


def _may_be_handed_in(path: Path, folder: Path) -> bool:
    if path == folder or not path.is_relative_to(folder):
        return False
    parts = path.relative_to(folder).parts
    is_ignored = any(part.startswith(".") or part == "__pycache__" for part in parts)
    return not is_ignored and parts[0] != UPLOAD_FOLDER


def _read(path: Path, folder: Path, room: int, most_files: int) -> dict[str, bytes] | None:
    """A file, or all in a folder. None if that is too much, or cannot be read."""
    try:
        if not path.exists():  # the notebook may write it, and then needs its folder
            return _placeholder(path.parent, folder)
        inside = (
            file
            for file in path.rglob("*")
            if _may_be_handed_in(file, folder) and not file.name.endswith((".ipynb", NEW_VERSION))
        )
        paths = [path, *islice(inside, most_files + 1)]
        files = list(filter(Path.is_file, paths))
        if len(paths) > most_files or sum(file.stat().st_size for file in files) > room:
            return None
        if not files:
            return _placeholder(path, folder)
        return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}
    except OSError:
        return None


def _placeholder(inner: Path, folder: Path) -> dict[str, bytes]:
    """Only files are handed in, so an empty one stands for a folder."""
    if inner == folder or not inner.is_dir():
        return {}
    return {(inner / PLACEHOLDER).relative_to(folder).as_posix(): b""}
