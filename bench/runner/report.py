"""Tables of figures and ratios. The first contender is the subject, and the others its rivals."""

from statistics import geometric_mean

from .measure import Figures
from .programs import Program

# Figures by program, then by contender. A failed run, or a missing twin, has no entry.
Results = dict[Program, dict[str, Figures]]
Column = dict[Program, float]

TITLES = {
    "warm": "Warmed up, ms",
    "first": "First round, ms",
    "whole": "Whole process, ms",
    "memory": "Peak memory, MB",
}


def suites(results: Results) -> list[Results]:
    """The large programs get tables of their own, so that no mean mixes them with small ones."""
    large = {program: row for program, row in results.items() if program.group == "large"}
    others = {program: row for program, row in results.items() if program not in large}
    return [suite for suite in (others, large) if suite]


def column(results: Results, contender: str, figure: str) -> Column:
    return {
        program: row[contender][figure]
        for program, row in results.items()
        if figure in row.get(contender, {})
    }


def ratios(subject: Column, rivals: list[Column]) -> Column:
    """The best rival's figure over the subject's, so that above 1 the subject is ahead."""
    return {
        program: min(others) / figure
        for program, figure in subject.items()
        if (others := [rival[program] for rival in rivals if program in rival])
    }


def row(label: str, chosen: list[Program], figures: list[Column], gains: list[Column]) -> list[str]:
    def cell(values: Column, unit: str) -> str:
        present = [values[program] for program in chosen if program in values]
        if not present:
            return "-"
        mean = geometric_mean(present)
        return f"{mean:.{2 if unit or mean < 10 else 1}f}{unit}"

    return [label, *(cell(c, "") for c in figures), *(cell(c, "x") for c in gains)]


def summaries(programs: list[Program]) -> dict[str, list[Program]]:
    groups: dict[str, list[Program]] = {}
    for program in programs:
        groups.setdefault(program.group, []).append(program)
    if len(groups) > 1:
        groups["all"] = programs
    return {f"geomean, {name}": members for name, members in groups.items() if len(members) > 1}


def aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, cells)) for cells in zip(*rows)]
    return [
        "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for label, *cells in rows
    ]


def table(results: Results, contenders: list[str], figure: str) -> str:
    subject, *rivals = contenders
    figures = {name: column(results, name, figure) for name in contenders}
    gains = {f"vs {name}": ratios(figures[subject], [figures[name]]) for name in rivals}
    if len(rivals) > 1:
        gains["vs best"] = ratios(figures[subject], [figures[name] for name in rivals])
    if figure == "memory":
        worker = column(results, subject, "worker")
        figures = {subject: figures[subject], "worker": worker} | figures

    members = {program.name: [program] for program in results} | summaries(list(results))
    rows = [[TITLES[figure], *figures, *gains]]
    rows += [row(*entry, list(figures.values()), list(gains.values())) for entry in members.items()]
    lines = aligned(rows)
    for name, gain in gains.items():
        if len(gain) > 1:
            worst = min(gain, key=gain.__getitem__)
            lines.append(f"worst {name}: {worst.name}, {gain[worst]:.2f}x")
    return "\n".join(lines)
