"""Snapshots in the database: an .npz file, whose checksums reveal damage, cut into parts."""

import os
import time
import zipfile
from bisect import bisect_right
from functools import lru_cache
from io import BufferedReader, BytesIO, RawIOBase
from itertools import accumulate
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Length
from numpy.lib import format as npy
from numpy.typing import NDArray

from agents.arrays.mapped import mapped
from agents.arrays.storage import Arrays
from agents.reading.reader import READER_VERSION
from siteif.catalog.models import Site
from siteif.core.pacing import paced_batches
from siteif.index.models import Snapshot, SnapshotPart

# Raise the number when the arrays change. A snapshot in another format is ignored and built again.
FORMAT = f"4 {READER_VERSION}"
LAST_OBSERVED = "last_observed"  # the array with the id of the last visit that the counters hold
PART_BYTES = 256 << 10  # on SQLite, page views wait while one is written or deleted
# Each mapped array holds two files open, and a process may serve hundreds of small sites.
SMALLEST_MAPPED_SNAPSHOT, SMALLEST_MAPPED_ARRAY = 40 << 20, 128 << 10
# Left to itself the kernel would write a mapped snapshot out all at once, and the database would wait for it.
BYTES_A_SYNC = 2 << 20
ABANDONED_SECONDS = 3600


class DamagedSnapshot(Exception):
    pass


def usable_snapshots() -> QuerySet[Snapshot]:
    return Snapshot.objects.filter(complete=True, format=FORMAT)


def latest_snapshot(site: Site) -> Snapshot | None:
    return usable_snapshots().filter(site=site).order_by("id").last()


def save_snapshot(snapshot: Snapshot, arrays: Arrays) -> None:
    with TemporaryFile(dir=settings.SITEIF_HOME) as file:
        np.savez(file, allow_pickle=False, **arrays)
        starts = range(0, file.seek(0, os.SEEK_END), PART_BYTES)
        file.seek(0)
        snapshot.format = FORMAT
        snapshot.save()
        for _ in paced_batches(starts, 1):
            SnapshotPart.objects.create(snapshot=snapshot, data=file.read(PART_BYTES))
    Snapshot.objects.filter(id=snapshot.id).update(complete=True)
    _delete_older(snapshot)


def load_snapshot(snapshot: Snapshot) -> Arrays:
    """Its arrays. Large ones are mapped from unnamed files: they cost memory only where read."""
    try:
        with BufferedReader(parts := _Parts(snapshot)) as file, zipfile.ZipFile(file) as archive:
            large = parts.size >= SMALLEST_MAPPED_SNAPSHOT
            return {
                entry.filename.removesuffix(".npy"): _array(archive, entry, large)
                for entry in archive.infolist()
            }
    except (zipfile.BadZipFile, ValueError, EOFError, NotImplementedError) as error:
        raise DamagedSnapshot(str(error)) from error


def discard_snapshot(snapshot: Snapshot) -> bool:
    """Has workers build it again. False if a newer one has replaced it anyway."""
    return bool(Snapshot.objects.filter(id=snapshot.id, format=FORMAT).update(format="damaged"))


class _Parts(RawIOBase):
    """A snapshot's parts as one file. A copy on disk would keep the database's writes waiting."""

    def __init__(self, snapshot: Snapshot) -> None:
        rows = snapshot.parts.order_by("id").values_list("id", Length("data"))
        self._ids, self._starts = [row[0] for row in rows], [0, *accumulate(row[1] for row in rows)]
        self._data = lru_cache(1)(_part_data)
        self.size, self._at = self._starts[-1], 0

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._at = max(offset + (0, self._at, self.size)[whence], 0)
        return self._at

    def readinto(self, buffer: Any) -> int:
        if self._at >= self.size:
            return 0
        number = bisect_right(self._starts, self._at) - 1
        data = self._data(self._ids[number])[self._at - self._starts[number] :][: len(buffer)]
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)


def _part_data(part_id: int) -> memoryview:
    """Empty if a newer snapshot has replaced it meanwhile."""
    return memoryview(SnapshotPart.objects.filter(id=part_id).values_list("data", flat=True).first() or b"")


def _array(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, large: bool) -> NDArray[Any]:
    with archive.open(entry) as member:
        if not large or entry.file_size < SMALLEST_MAPPED_ARRAY:
            return npy.read_array(BytesIO(member.read()))
        npy.read_magic(member)
        shape, by_columns, dtype = npy.read_array_header_1_0(member)
        with TemporaryFile(dir=settings.SITEIF_HOME) as file:
            while chunk := member.read(BYTES_A_SYNC):
                file.write(chunk)
                file.flush()
                os.fsync(file.fileno())
            return mapped(file, dtype, shape[::-1]).T if by_columns else mapped(file, dtype, shape)


def _delete_older(snapshot: Snapshot) -> None:
    finished = Q(complete=True) | Q(built_at__lt=time.time() - ABANDONED_SECONDS)
    for older in Snapshot.objects.filter(finished, site=snapshot.site_id, id__lt=snapshot.id):
        Snapshot.objects.filter(id=older.id).update(format="replaced")
        for parts in paced_batches(list(older.parts.values_list("id", flat=True)), 1):
            SnapshotPart.objects.filter(id__in=parts).delete()
        older.delete()
