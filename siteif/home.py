"""SITEIF_HOME: the private folder for the database, the secret key and caches."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from agents.errors import InputError


def prepare_home() -> Path:
    home = Path(os.environ.get("SITEIF_HOME") or "~/.siteif").expanduser().absolute()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home).close()
        (home / "locks").mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write to SITEIF_HOME ({home}): {error.strerror}. Set it to a folder that you can write to."
        ) from error
    return home


def secret_key(home: Path) -> str:
    """The installation's key, made on first use and readable by its owner alone."""
    path = home / "secret_key"
    if not path.exists():
        # Linking a finished file means that processes starting together all end up with one whole key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
