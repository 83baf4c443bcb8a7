"""Who may use a file: its owner, group, mode and POSIX ACL, as one value to copy or narrow."""

import errno
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_
from pathlib import Path
from typing import Self

# Linux keeps an ACL in this attribute: a version, then (tag, rights, id) for each entry, sorted.
_ATTRIBUTE, _VERSION, _ENTRY = "system.posix_acl_access", struct.pack("<I", 2), "<HHI"
_NO_ID, _NAMED_USER = 2**32 - 1, 0x02
_OWNER, _GROUP, _MASK, _OTHERS = ((tag, _NO_ID) for tag in (0x01, 0x04, 0x10, 0x20))
_MODE_SHIFTS = {_OWNER: 6, _GROUP: 3, _OTHERS: 0}
_READ = 0o4
_LINUX, _POSIX = hasattr(os, "getxattr"), os.name == "posix"

Entry = tuple[int, int]


@dataclass(frozen=True)
class Access:
    owner: int
    group: int
    rights: dict[Entry, int]
    """The entries of the ACL. A file without one has the three of its mode."""

    @classmethod
    def of(cls, file: Path) -> Self:
        status = file.stat()
        rights = {entry: status.st_mode >> shift & 0o7 for entry, shift in _MODE_SHIFTS.items()}
        if _LINUX:
            with _unless_without_acl():
                entries = os.getxattr(file, _ATTRIBUTE).removeprefix(_VERSION)
                rights = {(tag, id_): r for tag, r, id_ in struct.iter_unpack(_ENTRY, entries)}
        return cls(status.st_uid, status.st_gid, rights)

    def within(self, limit: Access) -> Self:
        """Without what `limit` denies. Whoever runs this has its data, and may own the result."""
        alike = self.group == limit.group and self.rights.keys() == limit.rights.keys()
        caps = limit.rights if alike else dict.fromkeys(self.rights, limit._common_rights)
        may_read = self.owner == limit.owner or limit._common_rights & _READ
        return replace(self._capped(caps), owner=self.owner if may_read else os.geteuid())

    def for_copy(self, new: Access) -> Self:
        """For a copy that was just created with `new`: it keeps that owner, and obeys the umask."""
        members = new.rights.get(_MASK, new.rights[_GROUP])
        caps = dict.fromkeys(self.rights, members) | {_OTHERS: new.rights[_OTHERS]}
        rights = self._capped(caps).rights | {_OWNER: new.rights[_OWNER]}
        return replace(self, owner=new.owner, rights=rights)

    def give(self, file: Path) -> None:
        """Give it to a file that nobody else can reach yet, or less where that is not allowed."""
        for owner in (-1, self.owner) if _POSIX else ():
            with suppress(OSError):  # only root can give a file away, or to any group
                os.chown(file, owner, self.group)
        status, rights = file.stat(), self.rights
        if status.st_gid != self.group:  # the two entries now stand for other people
            rights = self._capped(dict.fromkeys((_GROUP, _OTHERS), self._common_rights)).rights
        if _MASK in rights:
            file.chmod(rights[_OWNER] << 6)  # this stays if the file system has no ACLs
            if status.st_uid != self.owner:  # who would otherwise be locked out
                rights = rights | {(_NAMED_USER, self.owner): rights[_OWNER]}
        else:
            file.chmod(sum(rights[entry] << shift for entry, shift in _MODE_SHIFTS.items()))
        if _LINUX:
            entries = (struct.pack(_ENTRY, tag, r, id_) for (tag, id_), r in sorted(rights.items()))
            with _unless_without_acl():  # this also replaces an ACL inherited from the folder
                os.setxattr(file, _ATTRIBUTE, _VERSION + b"".join(entries))

    @property
    def _common_rights(self) -> int:
        """What every user may do, in whichever groups."""
        return reduce(and_, (rights for entry, rights in self.rights.items() if entry != _OWNER))

    def _capped(self, caps: dict[Entry, int]) -> Self:
        rights = {entry: each & caps.get(entry, each) for entry, each in self.rights.items()}
        return replace(self, rights=rights | {_OWNER: self.rights[_OWNER]})


@contextmanager
def _unless_without_acl() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENODATA, errno.ENOTSUP):
            raise
