"""Page keys: how histories and logs name a page, whether or not it has been read yet."""

from hashlib import blake2b

NO_PAGE = 0


def page_key(url: str) -> int:
    """A stable signed 64-bit name for a normalised URL."""
    return int.from_bytes(blake2b(url.encode(), digest_size=8).digest(), "little", signed=True)
