"""The secret key and the cookies' names, both particular to one data folder."""

import os
import zlib

from ingest.folders import data_folder, private_folder


def secret_key() -> str:
    """Made on first use. Deleting its file signs every browser out."""
    path = data_folder() / "secret-key"
    if not path.exists():
        from filelock import FileLock

        with FileLock(private_folder() / "secret-key.lock"):
            if not path.exists():
                fresh = path.with_suffix(".new")
                fresh.touch(mode=0o600)
                fresh.write_text(os.urandom(32).hex())
                fresh.replace(path)
    return path.read_text()


def cookie_name(purpose: str) -> str:
    """Cookies ignore ports, so ours must not share a name with those of any other local server."""
    return f"skilldash-{zlib.crc32(os.fsencode(data_folder())):08x}-{purpose}"
