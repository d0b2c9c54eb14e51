"""Each example shows what its opening comment claims, under the commands that the comment names."""

import functools
import re
import shlex
import unittest

import harness

EXAMPLES = harness.ROOT / "examples"
COMMAND = re.compile(r"^//   trifle (.*)", re.MULTILINE)

OUTPUT = {
    "allocation": "13500007500000\n",
    "branch": "22350\n",
    "budget": "13205\n",
    "closures": "27500000\n",
    "dispatch": "with the first 1: 20001300000\nwith the first 3: 59999300002\n"
                "with the first 9: 25872739696\n",
    "fib": "fib(35) = 9227465\n",
    "helpers": "pi is about 3.141549\n",
    "layouts": "11\n",
    "loop": "pi is about 3.1415925535897915\n",
    "methods": "one kind: 0\nthree kinds: 240000\ntwelve kinds: 9450000\n",
    "overflow": "10! = 3628800\n30! = 265252859812191058636308480000000\n",
    "prices": "2400000\n12.0\n",
    "redefinition": "before: 110000000\nafter: 125000000\n",
    "replacement": "at first: 110000000\nreplaced: 125000000\nshadowed: 100000000\n",
    "splitting": "8000000\n",
    "tiering": "97000 leap years in 400000\n",
    "tour": "8.5\n",
}


def commands(name):
    return [shlex.split(line) for line in COMMAND.findall((EXAMPLES / f"{name}.sl").read_text())]


@functools.cache
def run_command(name, index):
    return harness.run(*commands(name)[index], cwd=harness.ROOT)


def trace(name, index):
    """Standard error, with one space between the columns."""
    return re.sub(r" +", " ", run_command(name, index).stderr).replace("[trifle] ", "")


def call_trees(name, index):
    """For each compilation, its root and then its callees, as the call tree names them."""
    trees = trace(name, index).split("opt call tree ")[1:]
    return [re.findall(r"(?:\A|^call )(.*?) \|", tree, re.MULTILINE) for tree in trees]


def calls_by_tier(name, index, function):
    row = re.search(rf"^ {function} \| \d+ \|\| (\d+) \| (\d+) ", trace(name, index), re.MULTILINE)
    return int(row[1]), int(row[2])


class Examples(unittest.TestCase):
    def test_every_command_runs_and_prints_the_result(self):
        for name, output in OUTPUT.items():
            self.assertTrue(commands(name), name)
            for index, command in enumerate(commands(name)):
                with self.subTest(command=command):
                    result = run_command(name, index)
                    self.assertEqual(result.returncode, 0, result.stderr)
                    self.assertNotIn("opt fail", result.stderr)
                    if command[0].startswith("--"):
                        self.assertEqual(result.stdout, output)

    def test_every_example_is_listed(self):
        page = (EXAMPLES / "README.md").read_text()
        for path in EXAMPLES.glob("*.sl"):
            self.assertIn(f"({path.name})", page)

    def test_fib_is_inlined_into_itself_but_not_for_ever(self):
        self.assertRegex(trace("fib", 0), r"(?s)inline success fib .*opt done fib <opt>")
        self.assertIn("inline failed fib ", trace("fib", 0))
        self.assertEqual(call_trees("fib", 1)[-1],
                         ["fib"] + ["fib", "fib <dispatched>", "fib <dispatched>"] * 2)

    def test_only_hot_code_is_compiled(self):
        steps = ["start", "done", *harness.if_gcc("queued")]
        self.assertRegex(trace("tiering", 0),
                         "(?s)" + ".*".join(f"opt {step} isLeapYear " for step in steps))
        self.assertNotIn("report", trace("tiering", 0))
        interpreted, compiled = calls_by_tier("tiering", 1, "isLeapYear")
        self.assertTrue(0 < interpreted < compiled)
        self.assertEqual(calls_by_tier("tiering", 1, "report"), (1, 0))
        self.assertEqual(calls_by_tier("tiering", 2, "isLeapYear"), (400000, 0))

    def test_the_chain_of_helpers_is_inlined_whole(self):
        def callees(index):
            trees = call_trees("helpers", index)
            return [callees for root, *callees in trees if root.startswith("countInCircle")][-1]

        self.assertEqual(callees(0), ["isInCircle", "squaredDistance"] + ["square"] * 3)
        self.assertEqual(callees(1), ["isInCircle <dispatched>"])

    def test_the_budget_runs_out(self):
        self.assertRegex(trace("budget", 0), r"budget \| [1-9]")
        self.assertRegex(run_command("budget", 1).stdout, r"stir\d* .*over budget")
        self.assertRegex(trace("budget", 2), r"(?s)success stir.*failed stir[^\n]*budget")
        self.assertRegex(run_command("budget", 3).stdout, r"stir64 .*benefit")

    def test_a_site_goes_from_direct_to_indirect(self):
        states = re.findall(r"\|To Call\((.*?)\)", trace("dispatch", 0))
        self.assertEqual(states[:2], ["direct add", "direct add | subtract"])
        self.assertEqual(states[-1], "indirect")
        self.assertRegex(trace("dispatch", 1), r"(?s)call add \|.*<indirect>")

    def test_splitting_gives_each_copy_one_target(self):
        self.assertRegex(trace("splitting", 0), r"split fold <split-.*\|Caller maximum")
        callees = [callee for tree in call_trees("splitting", 0) for callee in tree]
        targets = {(caller.partition(" <loop")[0], callee)
                   for caller, callee in zip(callees, callees[1:]) if caller.startswith("fold")}
        self.assertEqual(targets, {("fold", "add"), ("fold <split-0-U>", "larger")})
        self.assertIn("polymorphic Call(direct add | larger)", trace("splitting", 1))

    def test_overflow_deoptimizes_and_the_code_is_compiled_again(self):
        self.assertRegex(
            trace("overflow", 0),
            r"(?s)opt done .*deopt .*in factorial: product = product \* i;"
            r".*met Number 2432902008176640000, Number 21\n.*big.*opt invalidated .*opt done ",
        )

    def test_redefinition_invalidates_the_caller(self):
        self.assertRegex(
            trace("redefinition", 0),
            r"(?s)opt done takings.*invalidated takings[^\n]*tax was redefined.*opt done takings",
        )

    def test_a_running_loop_is_replaced(self):
        self.assertRegex(trace("loop", 0), r"\Aopt done main <loop at \d+:\d+> <opt> .Tier quick")
        self.assertEqual(trace("loop", 0).count("opt done"), 1)
        self.assertEqual(trace("loop", 1), "")

    def test_a_graph_with_closures_is_the_same_in_every_run(self):
        again = harness.run(*commands("closures")[1], cwd=harness.ROOT)
        self.assertEqual(again.stderr, run_command("closures", 1).stderr)

    def test_inlining_removes_the_closure(self):
        self.assertEqual(call_trees("closures", 0)[-1][1:],
                         ["sumOfSquares", "each", "sumOfSquares$1"])
        self.assertIn("dump graph main", trace("closures", 0))
        self.assertNotRegex(trace("closures", 0), r"= (allocate|call) ")
        self.assertIn("= allocate ", trace("closures", 1))

    def test_a_method_call_goes_from_one_receiver_to_many(self):
        states = re.findall(r"\|To (?:Call|ReadProperty)\((.*?)\)", trace("methods", 0))
        self.assertEqual(states[:2],
                         ["1 shape, inherited, holds functions, set once", "direct ZOO$1"])
        self.assertRegex(states[-2], "^8 shapes, .*generic")
        self.assertEqual(states[-1], "indirect")
        self.assertIn("method calls calls non-virtual pct\n all 360000 240008 66.67%\n"
                      " one shape 120002 120002 100.00%\n one method 0 0 0.00%\n"
                      " several methods 120006 120006 100.00%\n megamorphic 119992 0 0.00%\n",
                      trace("methods", 1))

    def test_changing_a_method_throws_its_caller_away(self):
        reasons = re.findall(r"discard takings.*?\|Reason (.*?) \|", trace("replacement", 0))
        self.assertEqual(reasons, ["Shop.tax was replaced", "Shop.tax was shadowed by Bookshop"])

    def test_inlining_removes_the_allocation(self):
        self.assertIn("dump graph main", trace("allocation", 0))
        self.assertNotRegex(trace("allocation", 0), r"= (allocate|call) ")
        self.assertIn("= allocate ", trace("allocation", 1))
