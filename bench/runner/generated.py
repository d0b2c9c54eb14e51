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

    def define(self, header: str, body: Iterable[str]) -> str:
        return self.function.format(header=header, body="\n  ".join(body))

    def main(self, repeats: int, body: Iterable[str]) -> str:
        """A main function that runs `body` for each `i`, then shows `x`."""
        loop = self.count.format(limit=repeats, body="\n    ".join(body))
        return self.define("main()", [self.declare.format("x = 1"), loop, self.show]) + self.start


SYNTAX = {
    "sl": Syntax(
        function="function {header} {{\n  {body}\n}}\n",
        declare="{};",
        choose="if ({}) {{ {} }} else {{ {} }}",
        count="for (i = 0; i < {limit}; i = i + 1) {{\n    {body}\n  }}",
        show='println("result " + x);',
        start="",
    ),
    "js": Syntax(
        function="function {header} {{\n  {body}\n}}\n",
        declare="let {};",
        choose="if ({}) {{ {} }} else {{ {} }}",
        count="for (let i = 0; i < {limit}; i++) {{\n    {body}\n  }}",
        show='console.log("result " + x);',
        start="main();\n",
    ),
    # The functions are global, because a Lua chunk has at most 200 locals.
    "lua": Syntax(
        function="function {header}\n  {body}\nend\n",
        declare="local {};",
        choose="if {} then {} else {} end",
        count="for i = 0, {limit} - 1 do\n    {body}\n  end",
        show='print("result " .. x);',
        start="main()\n",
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


def numbered_lines(count: int) -> str:
    return "".join(f"item {number * 7919 % 1000003}\n" for number in range(count))


# Each program's writer, and the size that it is timed at.
SOURCES: dict[str, tuple[Callable[[Syntax, int], str], int]] = {
    "large_function": (large_function, 5000),
    "lukewarm": (lukewarm, 3000),
    "large_source": (large_source, 13000),
}
INPUTS: dict[str, tuple[Callable[[int], str], int]] = {
    "read_lines": (numbered_lines, 1000000),
}
