# SPDX-License-Identifier: GPL-2.0
"""Store the tar archive on standard input as a git pack, and print its tree's id.

usage: tar-to-pack.py FOLDER

FOLDER is objects/pack in a SHA-1 repository. gitformat-pack(5) has the formats.
git fast-import can do this job too, but it hashes each byte several times with a
slow SHA-1, which is most of the time of an import.
"""

import bisect
import contextlib
import fcntl
import hashlib
import os
import struct
import sys
import tarfile
import zlib
from typing import Dict, Tuple, Union

File = Tuple[bytes, bytes]  # its mode and its id
Folder = Dict[bytes, Union[File, "Folder"]]
TYPES = {b"tree": 2, b"blob": 3}


class Pack:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.file = open(f"{folder}/tmp_pack", "w+b", buffering=1 << 20)
        self.file.write(bytes(12))
        self.objects: Dict[bytes, Tuple[int, int]] = {}  # offset and CRC

    def add(self, kind: bytes, data: bytes) -> bytes:
        """Store an object without compression, and return its id."""
        sha1 = hashlib.sha1(b"%s %d\0" % (kind, len(data)))
        sha1.update(data)
        name = sha1.digest()
        if name not in self.objects:
            header = bytearray([TYPES[kind] << 4 | len(data) & 15])
            size = len(data) >> 4
            while size:
                header[-1] |= 128
                header.append(size & 127)
                size >>= 7
            body = zlib.compress(data, 0)
            self.objects[name] = self.file.tell(), zlib.crc32(body, zlib.crc32(header))
            self.file.write(header)
            self.file.write(body)
        return name

    def add_folder(self, folder: Folder) -> bytes:
        rows = {}
        for name, entry in folder.items():
            if isinstance(entry, dict):
                rows[name + b"/"] = b"40000 %s\0%s" % (name, self.add_folder(entry))
            else:
                rows[name] = b"%s %s\0%s" % (entry[0], name, entry[1])
        return self.add(b"tree", b"".join(rows[key] for key in sorted(rows)))

    def index(self) -> bytes:
        """Return the pack's index, up to the two checksums."""
        names = sorted(self.objects)
        firsts = [name[0] for name in names]
        words = [self.objects[name][1] for name in names]
        large = bytearray()
        for name in names:
            offset = self.objects[name][0]
            if offset >> 31:
                large += struct.pack(">Q", offset)
                offset = 1 << 31 | len(large) // 8 - 1
            words.append(offset)
        fan_out = [bisect.bisect(firsts, byte) for byte in range(256)]
        return (struct.pack(">4s257I", b"\xfftOc", 2, *fan_out) + b"".join(names) +
                struct.pack(f">{len(words)}I", *words) + large)

    def finish(self) -> None:
        self.file.seek(0)
        self.file.write(struct.pack(">4sII", b"PACK", 2, len(self.objects)))
        self.file.seek(0)
        sha1 = hashlib.sha1()
        while block := self.file.read(1 << 20):
            sha1.update(block)
        self.file.write(sha1.digest())
        self.file.flush()
        os.fsync(self.file)
        path = f"{self.folder}/pack-{sha1.hexdigest()}"
        os.rename(self.file.name, f"{path}.pack")
        index = self.index() + sha1.digest()
        with open(f"{path}.idx", "wb") as file:
            file.write(index + hashlib.sha1(index).digest())
            file.flush()
            os.fsync(file)


def split(path: str) -> Tuple[bytes, ...]:
    """Return the parts of a path, or none if git cannot store it."""
    parts = tuple(part for part in os.fsencode(path).split(b"/") if part not in (b"", b"."))
    return () if b".git" in parts or b".." in parts else parts


def store_files(archive: tarfile.TarFile, pack: Pack) -> Folder:
    files: Dict[Tuple[bytes, ...], File] = {}
    for member in archive:
        if not (path := split(member.name)):
            continue
        if member.isfile() and (file := archive.extractfile(member)):
            mode = b"100755" if member.mode & 0o100 else b"100644"
            files[path] = mode, pack.add(b"blob", file.read())
        elif member.issym():
            files[path] = b"120000", pack.add(b"blob", os.fsencode(member.linkname))
        elif member.islnk():
            if split(member.linkname) not in files:
                raise tarfile.TarError(f"{member.name} is a link to a file that it lacks")
            files[path] = files[split(member.linkname)]

    top: Folder = {}
    for path, entry in files.items():
        folder = top
        for part in path[:-1]:
            if not isinstance(inner := folder.get(part), dict):
                inner = folder[part] = {}
            folder = inner
        folder[path[-1]] = entry
    return top


# With a larger pipe, xz can work on while a large file is stored.
with contextlib.suppress(AttributeError, OSError):
    fcntl.fcntl(sys.stdin, fcntl.F_SETPIPE_SZ, 1 << 20)

try:
    pack = Pack(sys.argv[1])
    tree = pack.add_folder(store_files(tarfile.open(fileobj=sys.stdin.buffer, mode="r|"), pack))
    # The program that writes the archive fails unless its padding is read.
    sys.stdin.buffer.read()
    pack.finish()
    print(tree.hex())
except (tarfile.TarError, OSError) as error:
    sys.exit(f"unstuck: cannot import the archive: {error}")
