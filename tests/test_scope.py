"""Runs seeded programs against a model of the rules for scope, closures and unset variables."""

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
    kinds += ["call"] * (depth < 3)
    kinds += ["if", "if", "for", "keep"] if depth < 4 else []
    if depth > 0 and rng.random() < 0.15:
        kinds = ["return", "break", "continue"] if in_loop else ["return"]
    kind = rng.choice(kinds)
    count = {"if": 2, "for": 1, "keep": 1}.get(kind, 0)
    in_loop = kind == "for" or (in_loop and kind != "keep")
    blocks = [random_block(rng, depth + 1, in_loop) for _ in range(count)]
    return kind, rng.choice(NAMES), rng.randrange(1000), blocks


def text_of(block):
    forms = {
        "assign": "{name} = {n};",
        "maybe": "flip(s) && ({name} = {n}) > 0;",
        "print": "println({name});",
        "if": "if (flip(s)) {0} else {1}",
        "for": "for (; flip(s); {name} = {n}) {0}",
        "keep": "push(s.kept, function ({name}) {0});",
        "call": "if (length(s.kept) > 0) {{ pop(s.kept)({n}); }}",
    }
    return "{ " + " ".join(
        forms.get(kind, kind + ";").format(*map(text_of, blocks), name=name, n=n)
        for kind, name, n, blocks in block
    ) + " }"


class Model:
    """A scope maps each name to its variable: a frame, and a key in it."""

    def __init__(self):
        self.flips = (n * n % 1009 % 2 == 0 for n in itertools.count(1))
        self.output = []
        self.kept = []

    def call(self, body, scope, arguments):
        frame = dict(arguments)
        try:
            self.play(body, {**scope, **{name: (frame, name) for name in arguments}}, frame)
        except Jump:
            pass

    def loop(self, body, scope, frame, step):
        while next(self.flips):
            try:
                self.play(body, scope, frame)
            except Jump as jump:
                if jump.args == ("return",):
                    raise
                if jump.args == ("break",):
                    break
            step()

    def play(self, block, scope, frame):
        assigned = {name for kind, name, _, _ in block if kind in ("assign", "maybe", "for")}
        scope = {**{name: (frame, (id(block), name)) for name in assigned}, **scope}
        for kind, name, number, blocks in block:
            owner, key = scope.get(name, ({name: name}, name))
            if kind == "assign" or (kind == "maybe" and next(self.flips)):
                owner[key] = number
            elif kind == "print":
                self.output.append(owner.get(key, "NULL"))
            elif kind == "if":
                self.play(blocks[0 if next(self.flips) else 1], scope, frame)
            elif kind == "for":
                self.loop(blocks[0], scope, frame, lambda: owner.update({key: number}))
            elif kind == "keep":
                self.kept.append((blocks[0], scope, name))
            elif kind == "call" and self.kept:
                body, captured, parameter = self.kept.pop()
                self.call(body, captured, {parameter: number})
            elif kind not in ("maybe", "call"):
                raise Jump(kind)


class Scope(unittest.TestCase):
    def test_random_programs_match_the_model(self):
        rng = random.Random(1)
        bodies = [random_block(rng, 0, False) for _ in range(1000)]
        calls = 8
        source = "function flip(s) { s.n = s.n + 1; return s.n * s.n % 1009 % 2 == 0; }\n"
        source += "".join(f"function f{i}(s) {text_of(body)}\n" for i, body in enumerate(bodies))
        source += "function main() { s = new(); s.n = 0; s.kept = [];\n"
        source += "".join(f"f{i}(s); " * calls for i in range(len(bodies))) + "}"

        model = Model()
        for body in bodies:
            for _ in range(calls):
                model.call(body, {}, {})

        for tier in ["interpreter", "eager"]:
            result = harness.run_source(source, *harness.TIERS[tier])
            self.assertEqual(result.stderr, "")
            pairs = itertools.zip_longest(result.stdout.split(), model.output)
            for line, pair in enumerate(pairs, 1):
                self.assertEqual(pair[0], str(pair[1]), f"{tier}, line {line}")


if __name__ == "__main__":
    unittest.main()
