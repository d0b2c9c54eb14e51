"""Random function bodies, one statement to a line. Every loop ends after a few iterations."""

from expressions import Expressions, Variable, World
from values import Type

PAD = "while (length(list) < 24) {\npush(list, 1);\n}\n"
ADD_UP = (
    "total = 0;\nfor (at = 0; at < length(list); at = at + 1) {\ntotal = total + list[at];\n}\n"
    "println(total);"
)
RULES = {
    "": ["println({v});"],
    "ranges": ["if ({I1} > {K2}) {\nprintln({I1} - {K2});\n}"],
    "division": [
        "q = {I1} / {Q2};\nif ({D3} == {Q2}) {\nprintln({I1} / {D3});\n}\nprintln(q * {D3});",
    ],
    "floats": ["if (abs({N1}) < 1e30) {\nprintln(floor({N1}));\n}"],
    "arrays": [
        "{a}[{i} & 1] = {n!};", "{A}[0] = {n!};", "{A}[1] = {n!};",
        "if (length({A1}) < 12) {\npush({A1}, {N});\n}",
        "if (length({A1}) > 2) {\nprintln(pop({A1}));\n}",
        "list = [];\npush(list, {n});\npush(list, {n});\nprintln(pop(list) + {n});\nprintln(list);",
        "list = newArray(1, {n});\npop(list);\npush(list, {n});\nprintln(list[0] + {n});",
        # Long enough for a version without bounds checks, whose test may go either way.
        "list = newArray(20 + ({i} & 3), {n});\nlast = 19 + ({i} & 3);\n"
        "for (at = 1; at <= last; at = at + 1) {\nif (at + 1 == length(list)) {\nbreak;\n}\n"
        "list[at + 1] = list[at - 1] + at;\n}\nprintln(list);",
        # Long loops over integers, until the number that goes in is something else.
        "list = newArray(24, 3);\nlist[2 + ({i} & 15)] = {n!};\n" + ADD_UP,
        "list = newArray(24, 3);\npush(list, {n!});\n" + ADD_UP,
        "list = slice([1, 2, {n!}, 4], {i} & 1, 3 + ({i} & 1));\n" + PAD + ADD_UP,
        "list = newArray(1 + ({i} & 3), {n!});\n" + PAD + ADD_UP,
        "source = newArray(24, 3);\nsource[9] = {n!};\nlist = newArray(24, 0);\n"
        "for (at = 0; at < 24; at = at + 1) {\nlist[at] = source[at];\n}\n" + ADD_UP,
        "pair = [1, {n!}];\nlist = newArray(24, 3);\nalias = [list, list][{i} & 1];\ntotal = 0;\n"
        "for (at = 0; at < 23; at = at + 1) {\ntotal = total + list[at];\n"
        "alias[at + 1] = pair[at / 12];\n}\nprintln(total);",
        # Counting down, from a start that may be past the end.
        "list = newArray(24, {n});\nfor (at = 20 + ({i} & 7); at >= 1; at = at - 1) {\n"
        "if (at < 24) {\nlist[at - 1] = list[at] + at;\n}\n}\nprintln(list);",
        "list = newArray(44, {n});\nat = 42 + ({i} & 1);\nwhile (at > 1) {\nat = at - 2;\n"
        "list[at] = list[at + 2] + at;\n}\nprintln(list);",
        # Sizes on both sides of what is made inline, and a site that has another callee too.
        "list = newArray({i} & 15, {v});\nprintln(slice(list, length(list) / 3, length(list)));",
        "println([newArray, function (count, item) { return item; }][{i} & 1]({i} & 3, {n}));",
    ],
    "keys": [
        "{O}.extra = {v};", "{O}[2 + ({i} & 3)] = {I};", '{O}["k" + ({i} & 31)] = {I};',
        "table = new();\nfor (at = 0; at < 6; at = at + 1) {\ntable[at + ({i} & 1)] = {v};\n}\n"
        "println(keys(table));",
        'if (has({O1}, "extra")) {\nprintln({O1}.extra);\n}',
    ],
    "frames": [
        "println(stacktrace());", "if ({b}) {\nprintln(stacktrace());\n}",
        "if ({b}) {\nhelloEqualsWorld();\n}", "println([hello, helloEqualsWorld(), hello]);",
    ],
}

# What each feature adds to the types of variables.
TYPES = {
    "division": [Type.DIVISOR], "bits": [Type.COUNT], "floats": [Type.FLOAT, Type.NUMBER],
    "strings": [Type.STRING], "objects": [Type.OBJECT] * 3, "arrays": [Type.ARRAY] * 2,
    "callees": [Type.FUNCTION, Type.NUMBER], "mixed": [Type.ANY, Type.ANY, Type.BOOL],
}


def random_type(world: World) -> Type:
    more = [kind for name, kinds in TYPES.items() if name in world.features for kind in kinds]
    return world.random.choice([Type.INT, Type.INT, *more])


class Body(Expressions):
    """Makes one function. `result` is the template of what it returns."""

    def __init__(self, world: World, result: str, budget: int) -> None:
        super().__init__(world)
        self.result = result
        self.budget = budget  # Of statements.
        self.name_count = 0
        self.loop_depth = 0
        self.nesting = 0  # In function expressions.
        self.rules: list[str] = []  # Further templates of statements.

    def declare(self, kind: Type, is_fixed: bool = False) -> str:
        self.name_count += 1
        self.variables.append(Variable(f"{kind.value}{self.name_count}", kind, is_fixed))
        return self.variables[-1].name

    def depth(self) -> int:
        return self.random.choice([1, 1, 2, 2, 3])

    def definition(self) -> list[str]:
        kind = random_type(self.world)
        value = self.make(kind, self.depth())
        return [f"{self.declare(kind)} = {value};"]

    def assignment(self) -> list[str]:
        targets = [each for each in self.variables if not each.is_fixed]
        if not targets:
            return self.definition()
        target = self.random.choice(targets)
        return [f"{target.name} = {self.bounded(target.kind, self.depth())};"]

    def field_write(self) -> list[str]:
        suffix, kind = self.random.choice(list(self.world.fields.items()))
        return [self.fill(f"{{o}}{suffix} = {{{kind.value}!}};", self.depth() - 1)]

    def new_object(self) -> list[str]:
        lines = [f"made = {self.world.new_object()};"]
        for suffix, kind in self.world.fields.items():
            is_cycle = kind is Type.OBJECT and self.world.chance(0.5)
            lines.append(f"made{suffix} = {'made' if is_cycle else self.leaf(kind)};")
        targets = self.assignable(Type.OBJECT)
        is_reused = targets and self.world.chance(0.6)
        name = self.pick(targets).name if is_reused else self.declare(Type.OBJECT)
        return [*lines, f"{name} = made;"]

    def block(self, most: int) -> list[str]:
        variables, earlier = list(self.variables), list(self.earlier)
        lines = [line for _ in range(self.random.randint(1, most)) for line in self.statement()]
        self.variables, self.earlier = variables, earlier
        return lines

    def condition(self) -> str:
        return self.make(Type.BOOL, self.random.choice([1, 1, 2]))

    def branch(self) -> list[str]:
        lines = [f"if ({self.condition()}) {{", *self.block(2)]
        if self.world.chance(0.2):
            lines += [f"}} else if ({self.condition()}) {{", *self.block(1)]
        if self.world.chance(0.5):
            lines += ["} else {", *self.block(2)]
        return [*lines, "}"]

    def choice(self) -> list[str]:
        """A branch that only picks a value: a select, or a merge of objects."""
        kind, condition = random_type(self.world), self.condition()
        first, second = self.leaf(kind), self.make(kind, self.random.choice([0, 1]))
        name = self.declare(kind)
        return [f"{name} = {first};", f"if ({condition}) {{", f"{name} = {second};", "}"]

    def jump(self) -> list[str]:
        jumps = [f"return {self.fill(self.result, 1)};"]
        if self.loop_depth:
            jumps += ["break;", "continue;"] * 2
        return [f"if ({self.condition()}) {{", self.random.choice(jumps), "}"]

    def loop(self) -> list[str]:
        if self.loop_depth == 2:
            return self.assignment()
        start, trips = self.fill("{K}", 0), self.random.choice([2, 4, 5])
        limit = self.fill("({I} & 7)", 0)
        name = self.declare(Type.INT, is_fixed=True)
        head = self.random.choice([
            [f"for ({name} = 0; {name} < {limit}; {name} = {name} + 1) {{"],
            [f"for ({name} = 0; {name} < {trips}; {name} = {name} + 1) {{"],
            [f"for ({name} = {start} - 2; {name} <= {start} + 1; {name} = {name} + 1) {{"],
            [f"{name} = {limit};", f"while (({name} = {name} - 1) >= 0) {{"],
            [f"{name} = 0;", "while (true) {",
             f"if (({name} = {name} + 1) > {trips}) {{ break; }}"],
        ])
        self.loop_depth += 1
        outer = [each for each in self.variables if each.name != name], list(self.earlier)
        lines = [*head, *self.assignment(), *(self.jump() if self.world.chance(0.4) else [])]
        lines += [*self.block(2), "}"]
        # A counter that nothing reads afterwards is live only inside its loop.
        if self.world.chance(0.7):
            self.variables, self.earlier = outer
        self.loop_depth -= 1
        return lines

    def function_expression(self, before: str, after: str) -> list[str]:
        """It sees no variable that could come to hold itself, so it never recurses."""
        inner = Body(self.world, "{n!}", self.random.randint(0, 2))
        inner.variables = [
            each for each in self.variables if each.kind is not Type.FUNCTION or each.is_fixed
        ]
        inner.name_count, inner.rules = self.name_count, self.rules
        inner.nesting = self.nesting + 1
        parameters = f"{inner.declare(Type.INT)}, {inner.declare(Type.NUMBER)}"
        lines = inner.block(2) if self.world.chance(0.7) else []
        lines.append(f"return {inner.fill(inner.result, 2)};")
        self.name_count = inner.name_count
        return [f"{before}function ({parameters}) {{", *lines, f"}}{after};"]

    def closure(self) -> list[str]:
        if self.world.chance(0.5):
            before, after = self.random.choice([("each({a}, ", ")"), ("println(sum({a}, ", "))")])
            return self.function_expression(self.fill(before, 1), after)
        lines = self.function_expression("", "")
        name = self.declare(Type.FUNCTION, is_fixed=self.world.chance(0.6))
        call = self.fill(f"println({name}({{I}}, {{N}}));", 0)
        if (counters := self.assignable(Type.INT)) and self.world.chance(0.5):
            # A variable that the call changes is read on both sides of it.
            counter = self.pick(counters).name
            lines.insert(1, f"{counter} = {counter} + 1;")
            call = f"println({counter}); {call} println({counter});"
        return [f"{name} = {lines[0]}", *lines[1:], *([call] if self.world.chance(0.5) else [])]

    def from_rule(self) -> list[str]:
        template = self.world.choose_rule(RULES, self.rules)
        return self.fill(template, 1).split("\n")

    def statement(self) -> list[str]:
        self.budget -= 1
        features = self.world.features
        makers = [self.assignment] * 3 + [self.definition, self.from_rule]
        if "objects" in features:
            makers += [self.field_write, self.field_write, self.new_object]
        if features & {"arrays", "keys", "frames", "redefinition", "classes"}:
            makers += [self.from_rule] * 2
        if "closures" in features and self.nesting < 2:
            makers += [self.closure] * (1 if self.nesting else 4)
        if self.budget > 0:
            makers += [self.branch, self.branch, self.choice, self.jump]
            makers += [self.loop] * (3 if "loops" in features else 0)
        return self.random.choice(makers)()

    def lines(self) -> list[str]:
        """The variables that are declared so far are the parameters."""
        features, world = self.world.features, self.world
        lines, unset = [], []
        if "variables" in features and world.chance(0.5):
            lines.append(" ".join(f"spare{index} = {index};" for index in range(60)))
        if "mixed" in features and world.chance(0.4):
            unset.append(self.declare(Type.ANY))
        if "frames" in features:
            self.variables.append(Variable("hello", Type.ANY))
            unset.append("hello")
        while self.budget > 0:
            lines += self.statement()
        lines.append(f"return {self.fill(self.result, 2)};")
        # A late assignment puts a variable in scope from the start.
        return lines + [f"{name} = 0;" for name in unset]
