"""Sources and inputs that are too large to keep, written alike in each language.

Every value stays between 0 and 2^53, so the three languages compute the same numbers.
"""

from dataclasses import dataclass
from typing import Callable, Iterable


@dataclass(frozen=True)
class Syntax:
    """Format strings for the few constructs that the generated programs use."""

    function: str
    declare: str
    choose: str
    count: str
    show: str
    start: str
    low_bits: str
    zeros: str

    def define(self, header: str, body: Iterable[str]) -> str:
        return self.function.format(header=header, body="\n  ".join(body))

    def main(self, repeats: int, body: Iterable[str], variables: Iterable[str] = ()) -> str:
        """A main function that runs `body` for each `i`, then shows `x`."""
        declarations = [self.declare.format(each) for each in ["x = 1", *variables]]
        loop = self.count.format(limit=repeats, body="\n    ".join(body))
        return self.define("main()", [*declarations, loop, self.show]) + self.start


SYNTAX = {
    "sl": Syntax(
        function="function {header} {{\n  {body}\n}}\n",
        declare="{};",
        choose="if ({}) {{ {} }} else {{ {} }}",
        count="for (i = 0; i < {limit}; i = i + 1) {{\n    {body}\n  }}",
        show='println("result " + x);',
        start="",
        low_bits="({}) & 65535",
        zeros="newArray({}, 0)",
    ),
    "js": Syntax(
        function="function {header} {{\n  {body}\n}}\n",
        declare="let {};",
        choose="if ({}) {{ {} }} else {{ {} }}",
        count="for (let i = 0; i < {limit}; i++) {{\n    {body}\n  }}",
        show='console.log("result " + x);',
        start="main();\n",
        low_bits="({}) & 65535",
        zeros="new Array({}).fill(0)",
    ),
    # The functions are global, because a Lua chunk has at most 200 locals.
    "lua": Syntax(
        function="function {header}\n  {body}\nend\n",
        declare="local {};",
        choose="if {} then {} else {} end",
        count="for i = 0, {limit} - 1 do\n    {body}\n  end",
        show='print("result " .. x);',
        start="main()\n",
        low_bits="bit.band({}, 65535)",
        zeros="(function() local t = {{}} for k = 0, {} - 1 do t[k] = 0 end return t end)()",
    ),
}


def scramble(syntax: Syntax, number: int) -> str:
    """A statement that changes `x` in a way of its own."""
    return syntax.choose.format(
        f"x % {number % 7 + 2} == 0",
        f"x = x + i + {number % 1000};",
        f"x = (x * {number % 89 + 3} + i) % 1000003;",
    )


def step_function(syntax: Syntax, number: int, statements: int) -> str:
    body = [scramble(syntax, number * statements + k) for k in range(statements)]
    return syntax.define(f"step{number}(x, i)", body + ["return x;"])


def large_function(syntax: Syntax, calls: int) -> str:
    """One hot function of 2,000 branches."""
    return step_function(syntax, 0, 2000) + syntax.main(calls, ["x = step0(x, i);"])


def lukewarm(syntax: Syntax, functions: int) -> str:
    """Thousands of functions, each called 3,000 times."""
    steps = [step_function(syntax, number, 3) for number in range(functions)]
    calls = [f"x = step{number}(x, i);" for number in range(functions)]
    return "".join(steps) + syntax.main(3000, calls)


def large_source(syntax: Syntax, functions: int) -> str:
    """10 MB of functions, of which one in a hundred runs once."""
    steps = [step_function(syntax, number, 10) for number in range(functions)]
    calls = [f"x = step{number}(x, i);" for number in range(0, functions, 100)]
    return "".join(steps) + syntax.main(1, calls)


def chain(syntax: Syntax, name: str, callees: list[str]) -> str:
    return syntax.define(f"{name}(x)", [f"x = {callee}(x);" for callee in callees] + ["return x;"])


def tiny_calls(syntax: Syntax, callers: str, calls: int) -> str:
    tiny = syntax.define("tiny(x)", ["return x + 1;"])
    return tiny + callers + syntax.main(calls, [f"x = {syntax.low_bits.format('all(x)')};"])


def huge_caller(syntax: Syntax, calls: int) -> str:
    """One function that makes 2,000 tiny calls."""
    return tiny_calls(syntax, chain(syntax, "all", ["tiny"] * 2000), calls)


def many_groups(syntax: Syntax, calls: int) -> str:
    """Forty functions of a hundred tiny calls each."""
    names = [f"group{number}" for number in range(40)]
    groups = "".join(chain(syntax, name, ["tiny"] * 100) for name in names)
    return tiny_calls(syntax, groups + chain(syntax, "all", names), calls)


def search(syntax: Syntax, first: int, end: int) -> str:
    """Finds `op` among these opcodes by halving, and acts on it."""
    if end - first == 1:
        return f"x = {syntax.low_bits.format(f'x * {first % 59 * 2 + 3} + {first}')};"
    middle = (first + end) // 2
    halves = (f"\n{search(syntax, *half)}" for half in [(first, middle), (middle, end)])
    return syntax.choose.format(f"op < {middle}", *halves)


def dispatch_loop(syntax: Syntax, runs: int, opcodes: int, interval: int) -> str:
    """Runs a program of 1,000 steps, which gains a new opcode every `interval` runs."""
    step = [syntax.declare.format("op = code[i]"), search(syntax, 0, opcodes)]
    loop = syntax.count.format(limit=1000, body="\n    ".join(step))
    add = "code[known] = known; known = known + 1;"
    learn = syntax.choose.format(f"known < {opcodes}", add, "")
    body = [syntax.choose.format(f"i % {interval} == 0", learn, ""), "x = run(code, x);"]
    variables = ["known = 0", f"code = {syntax.zeros.format(1000)}"]
    return syntax.define("run(code, x)", [loop, "return x;"]) + syntax.main(runs, body, variables)


def huge_dispatch(syntax: Syntax, runs: int) -> str:
    """A dispatch loop with 560 opcodes."""
    return dispatch_loop(syntax, runs, 560, 1)


def late_branches(syntax: Syntax, runs: int) -> str:
    """A dispatch loop that meets a new opcode every million steps."""
    return dispatch_loop(syntax, runs, 128, 1000)


def numbered_lines(count: int) -> str:
    return "".join(f"item {number * 7919 % 1000003}\n" for number in range(count))


# Each program's writer, and the size that it is timed at.
SOURCES: dict[str, tuple[Callable[[Syntax, int], str], int]] = {
    "large_function": (large_function, 5000),
    "lukewarm": (lukewarm, 3000),
    "large_source": (large_source, 13000),
    "huge_caller": (huge_caller, 100000),
    "many_groups": (many_groups, 50000),
    "huge_dispatch": (huge_dispatch, 100000),
    "late_branches": (late_branches, 200000),
}
INPUTS: dict[str, tuple[Callable[[int], str], int]] = {
    "read_lines": (numbered_lines, 1000000),
}
