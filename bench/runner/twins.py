"""Call trees that are described once, and written alike in SL, JavaScript and Java.

Outside a recursion each function has one site, so a callee's name says which site a VM's trace
means. All values fit in 31 bits, so the three languages compute the same numbers.
"""

import random
from dataclasses import dataclass, field

RUNS = 300_000  # Calls or iterations of the root: enough for each VM's top tier.
MAX_FUNCTIONS = 24


@dataclass(frozen=True)
class Site:
    callee: str
    one_in: int = 1  # How rarely it is reached.
    repeats: int = 1  # How often it then runs, in a loop.


@dataclass
class Function:
    name: str
    steps: int  # Statements of arithmetic.
    sites: list[Site] = field(default_factory=list)
    recurses_to: str = ""  # Whom it calls with one less, until that is 0.


@dataclass
class Twin:
    name: str
    functions: list[Function]  # The root comes first.
    is_loop: bool  # Whether the root is one running loop, or a function that is called often.
    depth: int = 3  # Of a recursion.
    runs: int = RUNS


@dataclass(frozen=True)
class Language:
    function: str
    variable: str
    program: str


SL = Language("function {}(x, n)", "",
              "{functions}function main() {{\n  x = 1;\n  {run}\n  println(x);\n}}\n")
JAVASCRIPT = Language("function {}(x, n)", "let ",
                      "{functions}function main() {{\n  let x = 1;\n  {run}\n"
                      '  console.log("result " + x);\n}}\n'
                      "%NeverOptimizeFunction(main);\nmain();\n")
JAVA = Language("static int {}(int x, int n)", "int ",
                "class {name} {{\n{functions}public static void main(String[] words) {{\n"
                '  int x = 1;\n  {run}\n  System.out.println("result " + x);\n}}\n}}\n')


def loop(language: Language, counter: str, limit: int, body: str) -> str:
    return (f"for ({language.variable}{counter} = 0; {counter} < {limit}; "
            f"{counter} = {counter} + 1) {{ {body} }}")


def statements(language: Language, function: Function) -> list[str]:
    lines = [f"x = (x * {75 + step} + {step + 1}) % 65537;" for step in range(function.steps)]
    for site in function.sites:
        call = f"x = {site.callee}(x, n);"
        if site.repeats > 1:
            call = loop(language, "k", site.repeats, call)
        lines.append(f"if (x % {site.one_in} == 0) {{ {call} }}" if site.one_in > 1 else call)
    if function.recurses_to:
        lines.append(f"if (n > 0) {{ {function.recurses_to}(x, n - 1); }}")
    return lines


def write(twin: Twin, language: Language) -> str:
    def runs(body: str) -> str:
        return loop(language, "i", twin.runs, f"x = (x + i) % 65537; {body}")

    functions = ""
    for function in twin.functions:
        lines = statements(language, function)
        if twin.is_loop and function is twin.functions[0]:
            lines = [runs("\n    ".join(lines))]
        body = "\n  ".join([*lines, "return x;"])
        functions += f"{language.function.format(function.name)} {{\n  {body}\n}}\n"
    call = f"x = root(x, {twin.depth});"
    return language.program.format(name=twin.name, functions=functions,
                                   run=call if twin.is_loop else runs(call))


def random_twin(seed: int) -> Twin:
    """Sizes from 10 to 400 nodes, and sites from one in 200 calls to three in each."""
    chance = random.Random(seed)
    functions = [Function("root", 1)]
    while len(functions) < MAX_FUNCTIONS:
        caller = chance.choice([functions[0], *functions])
        callee = Function(f"f{len(functions)}", round(45 ** chance.random()))
        if chance.random() < 0.1:
            callee.recurses_to = callee.name
        caller.sites.append(Site(callee.name, chance.choice([1, 1, 1, 1, 2, 3, 5, 10, 30, 200]),
                                 chance.choice([1, 1, 1, 1, 1, 3])))
        functions.append(callee)
    return Twin(f"random{seed}", functions, is_loop=seed % 2 == 1)


def corner_cases() -> list[Twin]:
    rare = [Function("root", 0, [Site("rare", one_in=10)]), Function("rare", 6)]
    mutual = [Function("root", 0, [Site("a")]), Function("a", 0, recurses_to="b"),
              Function("b", 0, recurses_to="a")]
    return [Twin("rare_in_loop", rare, is_loop=True),
            Twin("rare_in_function", rare, is_loop=False),
            Twin("mutual_recursion", mutual, is_loop=False, depth=100)]
