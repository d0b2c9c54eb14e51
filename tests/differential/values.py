"""The types that generated programs keep to, and the values that they feed to hot code."""

import enum
from random import Random


class Type(enum.Enum):
    """A promise about an expression. Its value is the first letter of such variables' names."""

    INT = "i"
    DIVISOR = "d"  # An integer other than 0.
    COUNT = "c"  # An integer to shift by.
    FLOAT = "x"
    NUMBER = "n"
    BOOL = "b"
    STRING = "s"  # Of at least two characters.
    OBJECT = "o"  # With all of the program's fields.
    ARRAY = "a"  # Of at least two numbers.
    FUNCTION = "p"  # From an integer and a number to a number.
    ANY = "v"


NARROWER = {
    Type.INT: [Type.DIVISOR, Type.COUNT],
    Type.NUMBER: [Type.INT, Type.FLOAT, Type.DIVISOR],
    Type.ANY: list(Type),
}

# Where tagging, narrow division, exact conversion to a float and multiplication change their way.
BOUNDARY_BITS = [8, 16, 30, 31, 31, 31, 32, 52, 53, 54, 60, 61, 61, 62, 62, 62, 63, 64]
TAME_FLOATS = ["0.5", "1.0", "2.5", "3.0", "0.1", "100.25", "(-1.5)", "(-7.0)"]
WILD_FLOATS = [
    "0.0", "(-0.0)", "(0.0 / 0.0)", "(1.0 / 0.0)", "(-1.0 / 0.0)", "1e300", "(-1e-300)", "5e-324",
    "3e38", "1e-38", "1e20", "9007199254740992.0", "2305843009213693952.0", "(-0.5)",
    "4611686018427387904.0", "(-4611686018427387904.0)", "2147483648.5",
] + ["(0.0 / 0.0)", "(-0.0)"] * 2
TAME_STRINGS = ['"ab"', '"abc"', '"xy"', '"12"']
WILD_STRINGS = ['("a" + "b")', '"é€z"', '"1.5"', '("a long text, which is joined " + "on demand")']
CONSTANTS = ["null", "true", "false", "typeOf(1)"]


def literal(number: int) -> str:
    return str(number) if number >= 0 else f"(-{-number})"


class Values:
    """One program's values. Its code and its inputs share a few numbers, so that they meet."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.signs = random.choice([[1], [1], [1, -1], [1, -1, -1]])
        widest = random.choice([31, 32, 61, 62, 62, 64])
        bits = [count for count in BOUNDARY_BITS if count <= widest]
        self.boundaries = [1 << random.choice(bits) for _ in range(2)] + [1 << widest]

    def small(self) -> int:
        return self.random.choice([0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 10, 15, 16, 100, 255])

    def wild(self) -> int:
        random = self.random
        near = random.choice([*self.boundaries, self.small(), random.getrandbits(31)])
        number = near + random.choice([-2, -1, -1, 0, 0, 1])
        if len(self.signs) == 1:
            return min(abs(number), self.boundaries[-1] - random.choice([0, 1, 1, 1]))
        return number * random.choice(self.signs)

    def constant(self, kind: Type, is_wild: bool) -> str:
        """For the types that have literals."""
        random = self.random
        if kind is Type.NUMBER:
            kind = random.choice([Type.INT, Type.FLOAT])
        if kind is Type.FLOAT:
            return random.choice(WILD_FLOATS if is_wild else TAME_FLOATS)
        if kind is Type.STRING:
            return random.choice(WILD_STRINGS if is_wild else TAME_STRINGS)
        if kind is Type.BOOL:
            return random.choice(["true", "false"])
        if kind is Type.COUNT:
            return str(random.choice([30, 31, 32, 61, 62, 63, 64]) if is_wild else self.small() % 9)
        number = self.wild() if is_wild else self.small()
        return literal(number or 3 if kind is Type.DIVISOR else number)
