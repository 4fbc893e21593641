"""Where a folder's store lies: inside it, or beside it when the folder is to be shared."""

from pathlib import Path

from benchbench.errors import InputError

FILE = "store.sqlite"
NAMES = "names.txt"


def private_folder(folder: Path) -> Path:
    """Where an anonymized run keeps all that could name someone."""
    whole = folder.resolve()
    return whole.parent / f"{whole.name}.private"


def store_path(folder: Path) -> Path:
    """The folder's store, or where a new one goes."""
    inside, beside = folder / FILE, private_folder(folder) / FILE
    return beside if beside.is_file() and not inside.exists() else inside


def move_store(folder: Path, private: bool) -> None:
    """Put a closed store beside its folder, or back inside."""
    now, wanted = store_path(folder), (private_folder(folder) if private else folder) / FILE
    if now == wanted:
        return
    if wanted.exists():
        raise InputError(f"both {now} and {wanted} exist; move one, or choose another --output")
    try:
        wanted.parent.mkdir(mode=0o700, exist_ok=True)
        now.rename(wanted)
    except OSError as error:
        raise InputError(f"{wanted}: {error.strerror}; choose another --output") from None
