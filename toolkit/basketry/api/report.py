"""The method that writes a report."""

from __future__ import annotations

from pathlib import Path

from basketry import destinations
from basketry.api.base import Base, FilePath, job


class ReportMethods(Base):
    @job
    def report(self, name: str, *, out: FilePath) -> Path:
        """Write all that is stored under a name as one HTML page, which needs no network."""
        from basketry.reporting import write_report

        path = destinations.page_destination(self._catalog, out)
        write_report(self._catalog, [name], path, "report")
        return path
