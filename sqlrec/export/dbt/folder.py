"""Puts a package into its folder, in place of an earlier export and of nothing else."""

from collections.abc import Mapping
from pathlib import Path

from sqlrec.errors import InputError, StateError

# Lists the files that were written, so that the next export removes those alone.
_MANIFEST = ".sqlrec-files"


def write_package(folder: Path, files: Mapping[str, str]) -> None:
    manifest = folder / _MANIFEST
    try:
        earlier = set(manifest.read_text("utf-8").splitlines()) if manifest.exists() else set()
        if (
            not earlier
            and folder.exists()
            and any(not each.name.startswith(".") for each in folder.iterdir())
        ):
            raise StateError(
                f"{folder} is not empty, and holds no package that sqlrec wrote. Name a new folder."
            )
        folder.mkdir(parents=True, exist_ok=True)
        manifest.write_text("\n".join(sorted({*earlier, *files})) + "\n", "utf-8")
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
        for path in [
            each for each in folder.rglob("*") if each.relative_to(folder).as_posix() in earlier - {*files}
        ]:
            path.unlink()
        manifest.write_text("\n".join(sorted(files)) + "\n", "utf-8")
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}.") from None
