"""A seed becomes a small program that gets hot and then changes its behaviour.

`main` calls `subject` in phases, with arguments from tables. Each phase reaches further into the
tables, where the values get wilder, so compiled code meets what it did not expect, exits, and is
compiled again for more cases.
"""

from random import Random

from expressions import Expressions, Variable, World
from statements import Body, random_type
from values import Type, Values, literal

# Each feature, and the share of programs that have it.
FEATURES = {
    "division": 0.35, "bits": 0.3, "ranges": 0.35, "floats": 0.35, "strings": 0.15, "arrays": 0.3,
    "objects": 0.45, "keys": 0.12, "shapes": 0.15, "mixed": 0.3, "loops": 0.55, "helpers": 0.6,
    "callees": 0.2, "recursion": 0.12, "parameters": 0.12, "variables": 0.08, "frames": 0.1,
    "redefinition": 0.12, "error": 0.2, "overflow": 0.02, "probes": 0.3, "extremes": 0.3,
    "fields": 0.15, "closures": 0.35, "classes": 0.3, "constants": 0.25, "growth": 0.1,
}
NEEDS = {
    "keys": "objects", "shapes": "objects", "redefinition": "callees", "closures": "callees",
    "classes": "objects",
}
# What a helper does with a `key` of 1 or 2, and could not do with most other numbers.
RISKS = [
    "list[key] = value;", "result = list[key];", "list[key - 1] = list[key];",
    "result = typeOf(list[key]);", "result = value / key;", "result = value % key;",
    "result = value << key;", "result = value >> key;", 'result = charCode("abc", key);',
    'result = substring("abc", key, key + 1);', "result = newArray(key, value)[0];",
    "result = [value, 1.5, null][key];", "result = floor(value % 9 * 0.5 / key);",
]
# What it does with a `value` whose range may be a single number, or empty.
USES = [
    "typeOf(value + 0)", "typeOf(value - low)", "[value * 1, -value]", '"" + (value | 0)',
    "list[value - value]", "toFloat(value + 0)", "(value + 0 == high)", "abs(value) / 3",
]
# Values of each kind that a field may remember.
FIELD_VALUES = [
    "{I}", "{B}", "null", '"text"', "[{I}]", "new()", "main", "typeOf(1)", "({I} % 9 * 0.5)",
    "({I} % 9 * 1e100)", "(1e-100 / 3)", "({I} + 9223372036854775808)",
]
TAME_COUNT, TABLE_SIZE = 5, 12
# The first phase lasts long enough to be compiled. Each later one adds a row to the tables.
WARM_UP, PHASE, ROUNDS = 40, 16, 200

COLLECTIONS = """\
function each(items, action) {
for (i = 0; i < length(items); i = i + 1) {
action(i, items[i]);
}
}
function sum(items, term) {
total = 0;
each(items, function (i, item) {
total = total + term(i, item);
});
return total;
}"""


def function(name: str, parameters: list[str], lines: list[str]) -> list[str]:
    return [f"function {name}({', '.join(parameters)}) {{", *lines, "}"]


def indent(lines: list[str]) -> str:
    text, depth = "", 0
    for line in lines:
        depth -= line.startswith("}")
        text += "  " * depth + line + "\n"
        depth += line.endswith("{")
    return text


class Program:
    def __init__(self, seed: int) -> None:
        random = self.random = Random(seed)
        features = {name for name, share in FEATURES.items() if random.random() < share}
        features |= {needed for name, needed in NEEDS.items() if name in features}
        self.features = features
        self.world = World(random, Values(random), features)
        self.lines = [f"// Seed {seed}: {' '.join(sorted(features))}"]
        self.statements: list[str] = []  # Templates that change functions and classes.

    def add_rule(self, kind: Type, template: str) -> None:
        self.world.rules.setdefault(kind, []).append(template)

    def add_constructor(self, name: str) -> None:
        world = self.world
        given = {Type.INT: "i", Type.NUMBER: "n", Type.ANY: "n", Type.ARRAY: "[i, n]"}
        lines = [f"o{suffix} = {given.get(kind, 'o')};" for suffix, kind in world.fields.items()]
        if "shapes" in self.features:
            padding = range(self.random.choice([0, 1, 2, 2, 20]))
            lines += [f"o.{name}_{index} = 0;" for index in padding]
            self.random.shuffle(lines)
        lines = [f"o = {world.new_object()};", *lines, "return o;"]
        self.lines += function(name, ["i", "n"], lines)
        world.constructors.append(f"{name}({{I}}, {{N}})")
        self.add_rule(Type.OBJECT, f"{name}({{i!}}, {{n!}})")

    def add_objects(self) -> None:
        optional = {".y": Type.NUMBER, ".z": Type.NUMBER, ".any": Type.ANY, ".next": Type.OBJECT}
        if "arrays" in self.features:
            optional[".items"] = Type.ARRAY
        fields = {suffix: kind for suffix, kind in optional.items() if self.world.chance(0.5)}
        fields[".x"] = Type.INT
        if "keys" in self.features:
            fields |= {"[0]": Type.INT, "[1]": Type.INT}
            for template in ["{o}[{i} & 1]", '{o}["" + ({i} & 1)]', '{o}["x"]']:
                self.add_rule(Type.INT, template)
        self.world.fields = fields
        if "classes" in self.features:
            self.add_classes()
        for suffix, kind in fields.items():
            self.add_rule(kind, "{o}" + suffix)
        is_varied = self.features & {"shapes", "classes"}
        for index in range(self.random.choice([2, 3, 10]) if is_varied else 1):
            self.add_constructor(f"make{index}")

    def add_classes(self) -> None:
        classes = self.world.classes
        classes.append("Base")
        self.lines += ["Base = new();", "Base.shared = 1;"]
        self.lines += ["Base.create = function (class) { return new(class); };"]
        for index in range(self.random.choice([1, 2, 3, 12])):
            self.lines.append(f"Class{index} = new({self.random.choice(classes)});")
            classes.append(f"Class{index}")

    def add_method(self, name: str) -> None:
        """It calls only the methods before it, so replacing one never makes a recursion."""
        world = self.world
        for owner in [each for each in world.classes if each == "Base" or world.chance(0.5)]:
            body = Body(world, "{n!}", self.random.randint(0, 1))
            parameters = ", ".join(map(body.declare, [Type.OBJECT, Type.INT, Type.NUMBER]))
            self.lines += [f"{owner}.{name} = function ({parameters}) {{", *body.lines(), "};"]
        for receiver in ["{o}", "{O}"]:
            self.add_rule(Type.NUMBER, f"{receiver}:{name}({{i}}, {{n}})")
        self.add_rule(Type.NUMBER, f"Base.{name}({{o}}, {{I}}, {{N}})")
        self.statements.append(f"println({{O}}:{name}({{I}}, {{N}}));")
        holder = self.random.choice([*world.classes, "{O}"])
        giver = self.random.choice(world.classes)
        self.statements.append(f"if ({{I}} == {{K}}) {{\n{holder}.{name} = {giver}.{name};\n}}")

    def add_methods(self) -> None:
        self.add_rule(Type.NUMBER, "{o}.shared")
        for index in range(self.random.randint(1, 2)):
            self.add_method(f"method{index}")
        holder = self.random.choice([*self.world.classes, "{O}"])
        self.statements.append(f"if ({{I}} == {{K}}) {{\n{holder}.shared = {{n!}};\n}}")
        if self.world.chance(0.25):
            self.add_rule(Type.OBJECT, "new({o})")

    def add_constants(self) -> None:
        world = self.world
        for index in range(self.random.randint(1, 3)):
            kind = random_type(world)
            value = Expressions(world).constant(kind, world.chance(0.3))
            self.lines.append(f"CONSTANT{index} = {value};")
            world.constants.append(Variable(f"CONSTANT{index}", kind, is_fixed=True))
        if "objects" in self.features:
            self.lines.append(f"State = {world.new_object()};")
            self.lines += function("fill", [], [
                f"State{suffix} = {Expressions(world).constant(kind, False)};"
                for suffix, kind in world.fields.items()
            ])
            self.lines.append("FILLED = fill();")
            world.constants.append(Variable("State", Type.OBJECT, is_fixed=True))

    def callee(self, name: str) -> list[str]:
        """It may take fewer or more arguments than it is given. It holds no quotes."""
        plain = self.features & {"division", "bits", "ranges", "floats"}
        body = Body(World(self.random, self.world.values, plain), "{n}", 0)
        kinds = [Type.INT, Type.NUMBER, *[Type.ANY] * 5][: self.random.choice([1, 2, 2, 3, 7])]
        parameters = [body.declare(kind) for kind in kinds]
        lines = [f"println({parameters[-1]});"] if len(kinds) > 2 else []
        return function(name, parameters, lines + body.lines())

    def redefinition(self, name: str) -> list[str]:
        """A builtin that called itself would print until the stack overflows, which may come at
        another depth in each tier."""
        while True:
            lines = self.callee(name)
            if not any(f"{callee}(" in line for callee in self.world.callees for line in lines[1:]):
                return lines

    def add_callees(self) -> None:
        for index in range(self.random.choice([1, 2, 3, 6, 10])):
            self.world.callees.append(f"callee{index}")
            self.lines += self.callee(f"callee{index}")
        self.world.callees += self.random.choice([[], [], ["abs"], ["toFloat", "floor"]])
        if "redefinition" not in self.features:
            return
        for when in ["{I} == {K}", "{b}"]:
            text = " ".join(self.redefinition(self.random.choice(self.world.callees)))
            call = self.random.choice(["defineFunction(", 'eval("sl", '])
            self.statements.append(f'if ({when}) {{\n{call}"{text}");\n}}')

    def parameter_types(self) -> list[Type]:
        count = self.random.randint(5, 7) if "parameters" in self.features else 2
        kinds = [Type.INT] + [random_type(self.world) for _ in range(count)]
        return kinds + [Type.FLOAT] * ("floats" in self.features and Type.FLOAT not in kinds)

    def body(self, result: str, budget: int) -> Body:
        body = Body(self.world, result, budget)
        body.rules = list(self.statements)
        return body

    def add_helper(self, name: str, is_recursive: bool) -> str:
        """Returns the template of a call."""
        result, kinds = random_type(self.world), self.parameter_types()
        body = self.body(f"{{{result.value}!}}", self.random.randint(0, 3))
        parameters = [body.declare(kind) for kind in kinds]
        holes, lines = [f"{{{kind.value}}}" for kind in kinds], []
        if is_recursive:
            lines = [f"if (depth <= 0) {{ return {body.leaf(result)}; }}"]
            call = body.fill(f"{name}(depth - 1, {', '.join(holes)})", 1)
            lines.append(f"{body.declare(result)} = {call};")
            parameters, holes = ["depth", *parameters], ["{I} & 3", *holes]
        if "mixed" in self.features:
            holes += self.random.choice([[], ["{v}"]])
            parameters += [body.declare(Type.ANY) for _ in range(self.random.randint(0, 1))]
        self.lines += function(name, parameters, lines + body.lines())
        template = f"{name}({', '.join(holes)})"
        self.add_rule(result, template)
        return template

    def add_extremes(self, name: str) -> list[str]:
        """A helper that one call makes hot. Where the other is inlined, its extreme constants
        reach paths that never run, since the compiler cannot tell that the gate is shut."""
        random = self.random
        lines = [
            f"list = [{', '.join(['value'] * random.choice([3, 3, 9]))}];", "result = 0;",
            "if (gate) {", *random.sample(RISKS, random.randint(1, 3)), "}",
            "if (value > low && value < high) {", f"result = {random.choice(USES)};", "}",
            "return [result, list[0], list[1]];",
        ]
        self.lines += function(name, ["gate", "key", "value", "low", "high"], lines)
        key = random.choice(["{K}", "0", literal(-random.randint(1, 12)), "9", "64", "null", "0.5"])
        low = random.choice([-1, 0, 1, 2, 2**62 - 2])
        bounds = f"{literal(low)}, {literal(low + random.randint(0, 2))}"
        return [
            f"{name}(!isExecutable({{I}}), 1 + ({{I}} & 1), {{I}} % 8, 0, 5)",
            f"{name}(isExecutable({{I}}), {key}, {{I}} % 8, {bounds})",
        ]

    def add_field_writer(self) -> str:
        """One field takes values of two or three kinds, which compiled code has just computed."""
        values = [self.random.choice(FIELD_VALUES) for _ in range(self.random.randint(2, 3))]
        body = self.body("", 0)
        parameters = [body.declare(Type.INT)]
        lines = ["box = new();"] + [body.fill(f"box.held = {value};", 0) for value in values]
        self.lines += function("fill", parameters, [*lines, "return box.held;"])
        return "fill({I})"

    def add_growth(self) -> str:
        """Late on, a callee changes the shape of an object that its caller goes on reading."""
        random = self.random
        self.lines += ["Parent = new();", "Parent.shared = 1;", "Growths = [0];"]
        self.lines += function("put", ["object", "key", "value", "depth"], [
            "if (depth > 0) {", "return put(object, key, value, depth - 1);", "}",
            "object[key] = value;",
        ])
        key = random.choice(['"shared"', '"own"', '"no name"', "0"])
        self.lines += function("grow", ["value"], [
            "Growths[0] = Growths[0] + 1;", "object = new(Parent);",
            f"object.own = {random.choice(['value', '0.5'])};",
            "pair = [null, object];", "put(pair, 0, new(), 5);",
            "before = [object.own, object.shared];",
            f"put(pair[Growths[0] / {random.randint(WARM_UP, ROUNDS)} & 1], {key}, [value], 5);",
            "return [before, object.own, object.shared];",
        ])
        return "grow({I})"

    def add_subject(self, kinds: list[Type], calls: list[str], always: list[str]) -> None:
        """It returns most of its variables, what its objects hold, and some small probes.

        It may make any of the `calls`, and starts with each of those in `always`.
        """
        is_probing = "probes" in self.features
        body = self.body("{v}", self.random.randint(*(0, 2) if is_probing else (3, 7)))
        parameters = [body.declare(kind) for kind in kinds]
        body.rules += [f"println({call});" for call in calls]
        lines = [body.fill(f"println({call});", 0) for call in always] + body.lines()
        shown = [body.fill(call, 1) for call in calls[-1:]]
        for _ in range(8 if is_probing else 1):
            shown.append(body.make(self.random.choice([Type.BOOL, Type.INT, Type.NUMBER]), 1))
        share = self.random.choice([0.9, 0.9, 0.4])
        for variable in body.variables:
            if variable.kind is Type.OBJECT:
                shown += [variable.name + suffix for suffix in self.world.fields]
            elif self.world.chance(share):
                shown.append(variable.name)
        last = max(index for index, line in enumerate(lines) if line.startswith("return "))
        lines[last] = f"return [{', '.join([lines[last][len('return '):-1], *shown])}];"
        self.lines += function("subject", parameters, lines)

    def table(self, kind: Type) -> str:
        maker = Expressions(self.world)
        tame = Type.INT if kind in (Type.NUMBER, Type.ANY) and self.world.chance(0.5) else kind
        cells = [maker.constant(tame, False) for _ in range(TAME_COUNT)]
        calm = self.random.choice([TAME_COUNT, TAME_COUNT, TAME_COUNT + 3])
        later = [maker.constant(kind, index >= calm) for index in range(TAME_COUNT, TABLE_SIZE)]
        # A huge number would fail the first guard that it met, and hide those behind it.
        cells += sorted(later, key=len) if kind is Type.INT else later
        return f"[{', '.join(cells)}]"

    def add_main(self, kinds: list[Type]) -> None:
        lines = [f"table{index} = {self.table(kind)};" for index, kind in enumerate(kinds)]
        # Each table is walked at its own pace, so that many combinations come up.
        arguments = [
            f"table{index}[(round + round / {index + 2} * {index}) % size]"
            for index in range(len(kinds))
        ]
        added = [max(0, (start - WARM_UP) // PHASE + 1) for start in range(0, ROUNDS, PHASE)]
        sizes = [min(TABLE_SIZE, TAME_COUNT + count) for count in added]
        lines += [
            f"for (round = 0; round < {ROUNDS}; round = round + 1) {{",
            f"size = {sizes}[round / {PHASE}];",
            f"println(subject({', '.join(arguments)}));",
        ]
        if "error" in self.features:
            poison = self.random.choice(["null", '"text"', "0", "(-1)", "new()", "[]", "0.5"])
            table = f"table{self.random.randrange(len(kinds))}"
            when = self.random.choice([WARM_UP, ROUNDS - 10])
            lines.append(f"if (round == {when}) {{ {table} = newArray(99, {poison}); }}")
        lines.append("}")
        if "overflow" in self.features:
            self.lines += function("endless", ["n"], ["return endless(n + 1) + 1;"])
            lines.append("endless(0);")
        self.lines += function("main", [], lines)

    def text(self) -> str:
        if "objects" in self.features:
            self.add_objects()
        if "callees" in self.features:
            self.add_callees()
        if "closures" in self.features:
            self.lines += COLLECTIONS.splitlines()
        if "constants" in self.features:
            self.add_constants()
        if "classes" in self.features:
            self.add_methods()
        count = self.random.randint(1, 2) if "helpers" in self.features else 0
        calls = [self.add_helper(f"helper{index}", False) for index in range(count)]
        if "recursion" in self.features:
            calls.append(self.add_helper("recursive", True))
        always = self.add_extremes("extreme") if "extremes" in self.features else []
        always += [self.add_field_writer()] if "fields" in self.features else []
        always += [self.add_growth()] if "growth" in self.features else []
        kinds = self.parameter_types()
        self.add_subject(kinds, calls, always)
        self.add_main(kinds)
        return indent(self.lines)


def generate(seed: int) -> str:
    return Program(seed).text()
