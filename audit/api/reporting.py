"""Named reports and exports."""

from ..lookup.reports import Report, all_reports
from ..store.snapshot import Table
from .reading import Reading, only


class Reporting(Reading):
    def reports(self) -> list[Report]:
        return all_reports()

    def report(self, name: str) -> Table:
        return self.sql(only([report for report in self.reports() if report.name == name], "report", name).sql)
