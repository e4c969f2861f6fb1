"""The parts of an XLSX file, which is a zip of XML."""

import io
import posixpath
import zipfile
from xml.etree.ElementTree import Element, fromstring

SUFFIXES = (".xlsx", ".xlsm", ".xltx")


class Package:
    """An opened XLSX file. It finds each part by the links that lead to it, since programs name them differently."""

    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.main = self.linked("", "officeDocument")[0]
        self.workbook = self.xml(self.main)

    def xml(self, part: str) -> Element:
        return fromstring(self.archive.read(part))

    def linked(self, part: str, kind: str) -> list[str]:
        """The parts of one kind, such as "comments", that this one links to."""
        return list(self._links(part, kind).values())

    def sheets(self) -> dict[str, str]:
        """Each worksheet's part, by the sheet's name."""
        parts, found = self._links(self.main, "worksheet"), {}
        for sheet in self.workbook.iterfind("{*}sheets/{*}sheet"):
            link = next((value for name, value in sheet.items() if name.endswith("}id")), "")
            if link in parts:
                found[sheet.attrib["name"]] = parts[link]
        return found

    def _links(self, part: str, kind: str) -> dict[str, str]:
        folder, name = posixpath.split(part)
        listing, parts = posixpath.join(folder, "_rels", f"{name}.rels"), set(self.archive.namelist())
        found = {}
        for link in self.xml(listing) if listing in parts else ():
            target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            if link.get("Type", "").endswith(f"/{kind}") and target in parts:
                found[link.attrib["Id"]] = target
        return found
