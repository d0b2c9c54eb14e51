#!/usr/bin/env python3
"""Fits a small tree to the CSV of `trifle dataset`, and prints it as a policy in SL.

    examples/policies/fit.py data.csv > fitted.sl

It is a regression tree, grown by least squares, of a site's benefit for each node of its callee.
That is the order in which to fill a budget of nodes, so a leaf's mean becomes its priority. A leaf
whose mean is not above 0 refuses.
"""

import csv
import sys
from statistics import fmean

FEATURES = ["size", "frequency", "saved", "depth", "recursion", "loopDepth", "freshArguments"]
DEPTH = 2
SMALLEST_LEAF = 3
REFUSAL = 'return "does not pay";'

Site = dict[str, float]


def read_sites(path: str) -> list[Site]:
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [{name: float(row[name]) for name in [*FEATURES, "benefit"]}
                for row in csv.DictReader(file) if row["flipped"] == "true" and row["benefit"]]


def worth(site: Site) -> float:
    """In percent of the program's time, for each node."""
    return 100 * site["benefit"] / max(site["size"], 1)


def squared_error(sites: list[Site]) -> float:
    mean = fmean(map(worth, sites))
    return sum((worth(site) - mean) ** 2 for site in sites)


def divide(sites: list[Site], feature: str, limit: float) -> tuple[list[Site], list[Site]]:
    return ([site for site in sites if site[feature] < limit],
            [site for site in sites if site[feature] >= limit])


def best_question(sites: list[Site]) -> tuple[str, float] | None:
    best, least = None, squared_error(sites)
    for feature in FEATURES:
        values = sorted({site[feature] for site in sites})
        for lower, upper in zip(values, values[1:]):
            limit = round((lower + upper) / 2, 6)
            below, above = divide(sites, feature, limit)
            if min(len(below), len(above)) < SMALLEST_LEAF:
                continue
            left = squared_error(below) + squared_error(above)
            if left < least:
                best, least = (feature, limit), left
    return best


def tree(sites: list[Site], depth: int) -> list[str]:
    question = best_question(sites) if depth else None
    if not question:
        mean = fmean(map(worth, sites))
        return [f"return {mean:.3f};" if mean > 0 else REFUSAL]
    feature, limit = question
    below, above = (tree(part, depth - 1) for part in divide(sites, feature, limit))
    if below == above:
        return below
    return [f"if (call.{feature} < {limit:.6f}".rstrip("0").rstrip(".") + ") {",
            *(f"  {line}" for line in below), "}", *above]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("Usage: fit.py DATA.csv")
    try:
        sites = read_sites(sys.argv[1])
    except (OSError, KeyError, TypeError, ValueError) as error:
        sys.exit(f"fit.py: cannot read {sys.argv[1]} as a dataset: {error}")
    if not sites:
        sys.exit(f"fit.py: {sys.argv[1]} has no site that was flipped")
    # Each site was flipped alone, so the data cannot tell what all of them together would cost.
    print("function parameters() { p = new(); p.budget = 1000; return p; }")
    print("function decide(call, p) {")
    print('  if (call.used + call.size > p.budget) { return "no room"; }')
    for line in tree(sites, DEPTH):
        print(f"  {line}")
    print("}")


if __name__ == "__main__":
    main()
