"""Runs seeded random programs against a model of the rules for scope and unset variables."""

import itertools
import random
import unittest

import harness

NAMES = "abcde"


class Jump(Exception):
    """Its argument is "break", "continue" or "return"."""


def random_block(rng, depth, in_loop):
    return [random_statement(rng, depth, in_loop) for _ in range(rng.randint(0, 4))]


def random_statement(rng, depth, in_loop):
    """A kind, a name that the kind may use, a number, and the nested blocks."""
    kinds = ["assign", "assign", "maybe", "print", "print"]
    kinds += ["if", "if", "for"] if depth < 4 else []
    if depth > 0 and rng.random() < 0.15:
        kinds = ["return", "break", "continue"] if in_loop else ["return"]
    kind = rng.choice(kinds)
    count = {"if": 2, "for": 1}.get(kind, 0)
    blocks = [random_block(rng, depth + 1, in_loop or kind == "for") for _ in range(count)]
    return kind, rng.choice(NAMES), rng.randrange(1000), blocks


def text_of(block):
    forms = {
        "assign": "{name} = {n};",
        "maybe": "flip(s) && ({name} = {n}) > 0;",
        "print": "println({name});",
        "if": "if (flip(s)) {0} else {1}",
        "for": "for (; flip(s); {name} = {n}) {0}",
    }
    return "{ " + " ".join(
        forms.get(kind, kind + ";").format(*map(text_of, blocks), name=name, n=n)
        for kind, name, n, blocks in block
    ) + " }"


def play(block, scope, frame, flips, output):
    assigned = {name for kind, name, _, _ in block if kind in ("assign", "maybe", "for")}
    scope = {**{name: (id(block), name) for name in assigned}, **scope}
    for kind, name, number, blocks in block:
        if kind == "assign" or (kind == "maybe" and next(flips)):
            frame[scope[name]] = number
        elif kind == "print":
            output.append(frame.get(scope[name], "NULL") if name in scope else name)
        elif kind == "if":
            play(blocks[0 if next(flips) else 1], scope, frame, flips, output)
        elif kind == "for":
            while next(flips):
                try:
                    play(blocks[0], scope, frame, flips, output)
                except Jump as jump:
                    if jump.args == ("return",):
                        raise
                    if jump.args == ("break",):
                        break
                frame[scope[name]] = number
        elif kind != "maybe":
            raise Jump(kind)


class Scope(unittest.TestCase):
    def test_random_programs_match_the_model(self):
        rng = random.Random(1)
        bodies = [random_block(rng, 0, False) for _ in range(1000)]
        calls = 8
        source = "function flip(s) { s.n = s.n + 1; return s.n * s.n % 1009 % 2 == 0; }\n"
        source += "".join(f"function f{i}(s) {text_of(body)}\n" for i, body in enumerate(bodies))
        source += "function main() { s = new(); s.n = 0;\n"
        source += "".join(f"f{i}(s); " * calls for i in range(len(bodies))) + "}"

        flips = (n * n % 1009 % 2 == 0 for n in itertools.count(1))
        expected = []
        for body in bodies:
            for _ in range(calls):
                try:
                    play(body, {}, {}, flips, expected)
                except Jump:
                    pass

        result = harness.run_source(source, "--jit=off")
        self.assertEqual(result.stderr, "")
        for line, pair in enumerate(itertools.zip_longest(result.stdout.split(), expected), 1):
            self.assertEqual(pair[0], str(pair[1]), f"line {line}")


if __name__ == "__main__":
    unittest.main()
