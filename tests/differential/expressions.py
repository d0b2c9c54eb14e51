"""Random expressions of a given type, so that a program fails only where it is meant to.

Each rule is a template whose holes, such as {i}, name types by their letters. A program uses only
the rules of its own few features, which makes it small and dense.
"""

import re
from dataclasses import dataclass, field
from random import Random

from values import CONSTANTS, NARROWER, Type, Values

# A capital letter asks for a variable or constant, and a number makes two holes the same.
# {K} is an integer constant, {Q} one to divide by, {M} a mask and {R} a relation.
RULES: dict[Type, dict[str, list[str]]] = {
    Type.INT: {
        "": ["({i} + {i})", "({i} - {i})", "({i} + {K})", "({i} * {i})", "({i} * {K})", "(-{i})"],
        "division": [
            "({i} / {d})", "({i} % {d})", "({i} / {Q})", "({i} % {Q})", "(({i} & {M}) / {Q})",
            "({I1} - {I1} / {D2} * {D2})", "({I1} - {I1} / {Q2} * {Q2})", "({I1} / {D2} * {D2})",
            "({I} - {I} / {D1} * {D1})", "({I1} - ({I1} - {i}))",
            "(({I} * 1099511628211000001 + {i}) % {d})",
        ],
        "bits": [
            "({i} & {i})", "({i} | {i})", "({i} ^ {i})", "({i} << {c})", "({i} >> {c})",
            "({i} & {M})", "({i} | {K})", "(({I} << {C1}) >> {C1})",
            "(({i} + {I} * 1099511628211000001) & {M})",
        ],
        "ranges": [
            "({i} & {M})", "({i} % {Q})", "abs({i})", "(({i} & {M}) - {K})", "({i} >> {C})",
            "(({i} & {M}) * ({i} % {Q}))", "({K} - ({i} & {M}))", "floor({i})",
        ],
        "floats": ["floor(toFloat({i} % {Q}) * 0.75)"],
        "strings": ["length({s})", "charCode({s}, {i} & 1)"],
        "arrays": ["length({a})", "getSize({a})", "[{i}, {i}][{i} & 1]", "[{v}, {i}][1]"],
        "keys": ["length({o})", "length(keys({o}))"],
    },
    Type.DIVISOR: {"": ["({i} | 1)", "(({i} & {M}) + 1)", "{Q}", "(-{d})"]},
    Type.COUNT: {"": ["({i} & 7)", "({i} & 63)", "{C}"]},
    Type.FLOAT: {
        "": ["toFloat({n})"],
        "floats": [
            "({x} + {x})", "({x} - {n})", "({n} * {x})", "({x} * {x})", "({n} / {x})", "(-{x})",
            "({x} / {i})", "({x} % {n})", "sqrt({n})", "abs({x})", "sin({n})", "cos({x})",
        ],
    },
    Type.NUMBER: {
        "": ["{i}"],
        "floats": [
            "{x}", "{x}", "({n} + {n})", "({n} - {n})", "({n} * {n})", "({n} / {d})", "(-{n})",
            "({n} % {d})", "abs({n})",
        ],
        "arrays": ["{a}[0]", "{a}[1]", "{a}[{i} & 1]", "{A1}[length({A1}) - 1]"],
        "callees": ["{p}({i}, {n})", "{p}({i}, {n})", "{p}({i}, {n}, {v}, {I}, {I}, {V}, {I})"],
        "closures": ["sum({a}, {P})"],
    },
    Type.BOOL: {
        "": [
            "({i} < {i})", "({I} <= {i})", "({I} > {K})", "({i} >= {K})", "({I} == {K})",
            "({i} != {i})", "(({I} & 1) == 0)", "({I} % 3 == 1)", "({b} && {b})", "({b} || {b})",
            "(!{b})", "({b} == {b})",
        ],
        "ranges": ["({I} {R} {K})", "({K} {R} {I})", "({I} != 0)", "({I1} >= 0 && {I1} < {K})"],
        "floats": [
            "({n} {R} {n})", "({X} {R} {x})", "({X} {R} {n})", "({i} {R} {X})", "({X1} {R} {X1})",
        ],
        "strings": ["({s} == {s})", "({s} != {v})"],
        "objects": ["({o} == {o})", "({o} != {v})"],
        "arrays": ["({a} == {a})", "hasSize({v})"],
        "keys": ['has({o}, "extra")', "has({o}, {i} & 7)"],
        "mixed": [
            "({v} == {v})", "({v} != {v})", "isNull({v})", "isInstance(typeOf({I}), {v})",
            "isExecutable({v})", "({V} == null)", "({V} == true)",
        ],
    },
    # One string at most goes into another, or they would grow exponentially.
    Type.STRING: {
        "": ["({s} + {i})", "({b} + {s})", '({s} + "b")', '("a" + {n})', "substring({s}, 0, 2)"],
        "strings": ["({s} + fromCharCode(64 + ({i} & 255)))"],
    },
    Type.OBJECT: {"": ["{O}"], "arrays": ["[{o}, {o}][{i} & 1]", "[{o}, {a}][0]"]},
    Type.ARRAY: {
        "": [
            "[{n}, {n}]", "[{n}, {i}, {n}]", "{A}", "newArray(2 + ({i} & 3), {n})",
            "newArray(2 + ({i} & 3), toFloat({i} & {M}))", "newArray(3, 0.5)", "slice({a}, 0, 2)",
            "newArray(2, {n})", "newArray(9, {I})", "newArray(2, toFloat({i} & {M}))",
            "[{N}, {N}, {I}, 3, 4, 5, 6, 7, 8, {n}, {N}]",
        ],
    },
    Type.FUNCTION: {"": ["{P}", "[{P}, {P}][{i} & 1]"]},
    Type.ANY: {
        "": ["{i}", "{n}", "{b}", "{V}"],
        "strings": ["{s}", "toNumber({s})"],
        "objects": ["{o}"],
        "arrays": ["{a}"],
        "callees": ["{p}"],
        "mixed": ["typeOf({v})", "{S}"],
    },
}

MASKS = [1, 3, 7, 255, 2**16 - 1, 2**31 - 1, 2**31 - 1, 2**32 - 1, 2**61 - 1, 2**62 - 1]


@dataclass
class Variable:
    name: str
    kind: Type
    is_fixed: bool = False  # A loop's counter.


@dataclass
class World:
    """What all the functions of a program share."""

    random: Random
    values: Values
    features: set[str]
    # Further templates: calls of the functions made so far, and reads of fields.
    rules: dict[Type, list[str]] = field(default_factory=dict)
    fields: dict[str, Type] = field(default_factory=dict)  # By their suffixes, such as `.x`.
    constructors: list[str] = field(default_factory=list)
    callees: list[str] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    constants: list[Variable] = field(default_factory=list)

    def new_object(self) -> str:
        if not self.classes:
            return "new()"
        parent = self.random.choice(self.classes)
        return self.random.choice([f"new({parent})", f"{parent}:create()"])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def choose_rule(self, rules: dict[str, list[str]], more: list[str]) -> str:
        """Each feature is as likely as any other, however many rules it has."""
        groups = [group for name, group in rules.items() if not name or name in self.features]
        return self.random.choice(self.random.choice(groups + [more] * 2 if more else groups))


class Expressions:
    """Makes the expressions of one function."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.random = world.random
        self.variables = list(world.constants)
        self.earlier: list[tuple[Type, str]] = []  # Repeating one gives the compiler a reuse.

    def pick(self, variables: list[Variable]) -> Variable:
        """Prefers the newest, so that results get used."""
        return variables[max(self.random.randrange(len(variables)) for _ in range(2))]

    def assignable(self, kind: Type) -> list[Variable]:
        return [each for each in self.variables if each.kind is kind and not each.is_fixed]

    def constant(self, kind: Type, is_wild: bool) -> str:
        world = self.world
        if kind is Type.OBJECT:
            return self.fill(self.random.choice(world.constructors), 0)
        if kind is Type.ARRAY:
            return self.fill("[{N}, {N}]", 0)
        if kind is Type.FUNCTION:
            return self.random.choice(world.callees)
        if kind is Type.ANY:
            return self.random.choice([*CONSTANTS, self.constant(Type.NUMBER, is_wild), '"ab"'])
        if kind is Type.NUMBER and "floats" not in world.features:
            kind = Type.INT
        return world.values.constant(kind, is_wild)

    def leaf(self, kind: Type) -> str:
        kinds = [kind, *NARROWER.get(kind, [])]
        fitting = [each for each in self.variables if each.kind in kinds]
        if fitting and self.world.chance(0.88):
            return self.pick(fitting).name
        return self.constant(kind, self.world.chance(0.25))

    def make(self, kind: Type, depth: int) -> str:
        world = self.world
        if depth <= 0 or (kind is not Type.BOOL and world.chance(0.15)):
            return self.leaf(kind)
        targets = self.assignable(kind)
        if targets and world.chance(0.04):
            return f"({self.pick(targets).name} = {self.bounded(kind, depth - 1)})"
        repeats = [text for each, text in self.earlier if each is kind and len(text) < 40]
        if repeats and world.chance(0.15):
            return self.random.choice(repeats)
        text = self.fill(world.choose_rule(RULES[kind], world.rules.get(kind, [])), depth - 1)
        self.earlier.append((kind, text))
        return text

    def bounded(self, kind: Type, depth: int) -> str:
        """For a value that may be fed back, where repeated squaring would never end."""
        text = self.make(kind, depth)
        if not re.search(r"\*|<<|\w\(", text):
            return text
        modulus = self.random.choice([1000003, 2**31 - 1, 2**31 + 1, 2**62 - 57, 2**64 + 13])
        if kind is Type.DIVISOR:
            return f"({text} % {modulus} | 1)"
        return f"({text} % {modulus})" if kind in (Type.INT, Type.NUMBER) else text

    def hole(self, letter: str, depth: int) -> str:
        if letter == "K":
            return self.constant(Type.INT, self.world.chance(0.4))
        if letter == "Q":
            return self.constant(Type.DIVISOR, self.world.chance(0.3))
        if letter == "R":
            return self.random.choice(["<", "<=", ">", ">=", "==", "!="])
        if letter == "M":
            return str(self.random.choice(MASKS))
        return self.make(Type(letter.lower()), depth if letter.islower() else 0)

    def fill(self, template: str, depth: int) -> str:
        """A hole that ends in ! is bounded."""
        shared: dict[str, str] = {}

        def replace(match: re.Match[str]) -> str:
            letter, mark = match.groups()
            if mark == "!":
                return self.bounded(Type(letter), depth)
            if not mark:
                return self.hole(letter, depth)
            return shared.setdefault(match.group(), self.hole(letter, depth))

        return re.sub(r"\{(\w)([\d!]?)\}", replace, template)
