"""Takes a certificate apart."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchbench import CertificateError

Array = NDArray[Any]
_MAGIC, _MOST_BYTES = b"benchbench exact certificate ", 2**30


def require(holds: object, fault: str) -> None:
    if not holds:
        raise CertificateError(fault)


class Reader:
    """Hands out the certificate's arrays, each of which is a count and then its items."""

    def __init__(self, certificate: bytes) -> None:
        require(isinstance(certificate, bytes), "there is no certificate")
        require(len(certificate) <= _MOST_BYTES, "the certificate is larger than 1 GiB")
        require(certificate.startswith(_MAGIC), "this is not a certificate of exact")
        version = certificate[len(_MAGIC) : len(_MAGIC) + 8].partition(b"\n")[0]
        known = version in (b"1", b"2", b"3")
        require(known, f"unknown certificate format {version!r}; update benchbench")
        self.format = int(version)
        self._rest = memoryview(certificate)[len(_MAGIC + version) + 1 :]
        checksum = int.from_bytes(self._cut(4), "little")
        require(checksum == zlib.crc32(self._rest), "the certificate is damaged: wrong checksum")

    @property
    def finished(self) -> bool:
        return not self._rest

    def take(self, kind: str, size: int | None = None, width: int = 0) -> Array:
        count = int.from_bytes(self._cut(4), "little")
        require(size in (None, count) and count % (width or 1) == 0, "an array has a wrong size")
        items = np.frombuffer(self._cut(count * np.dtype(kind).itemsize), kind)
        return items.reshape(-1, width) if width else items

    def _cut(self, length: int) -> memoryview:
        require(length <= len(self._rest), "the certificate is cut short")
        taken, self._rest = self._rest[:length], self._rest[length:]
        return taken
