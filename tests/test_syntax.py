"""Syntax errors, files as people save them, and the parser's limits."""

import os
import pty
import re
import subprocess
import tempfile
import unittest

import harness

# A statement, with @ before the place to be reported, and a part of the message.
STATEMENT_MISTAKES = [
    ("var @x = 1;", "variables are not declared"),
    ("let @x;", "variables are not declared"),
    ("const @x = 1;", "variables are not declared"),
    ("for (int @i = 0; i < 3; i = i + 1) { }", "variables are not declared"),
    ("i+@+;", "write 'i = i + 1'"),
    ("count--@;", "write 'count = count - 1'"),
    ("@++n;", "write 'n = n + 1'"),
    ("@--n;", "write 'n = n - 1'"),
    ("for (i = 0; i < 3; i+@+) { }", "write 'i = i + 1'"),
    ("o.size+@+;", "write 'x = x + 1'"),
    ("total +@= 1;", "write 'total = total + ...'"),
    ("n <<@= 1;", "write 'n = n << ...'"),
    ("x = @'text';", "double quotes"),
    ("x = @`text`;", "double quotes"),
    ("x = @\u201ctext\u201d;", "curly quote"),
    ('x = @"text\u201d;\n', "curly quote"),
    ('x = @"text;\n', "on the same line"),
    ('x = "say \\"@hi\\"";', "a backslash escapes nothing"),
    ("x =@\u00a01;", "non-breaking space"),
    ("x@\u200b = 1;", "invisible"),
    ("x = 2 @\u2212 1;", "write '-'"),
    ("caf@\u00e9 = 1;", "U+00E9: outside strings and comments"),
    ("x = @\x1b;", "U+001B"),
    ("@/* never closed", "no '*/' closes"),
    ("@# note\n", "a comment starts with '//'"),
    ("if (a) @return 1;", "braces"),
    ("if (a) { } else @return 1;", "braces"),
    ("while (a)@;", "braces"),
    ("if @a { }", "parentheses"),
    ("if (a) { } elif (b) @{ }", "write 'else if'"),
    ("if (a) { }@; else { }", "remove this ';'"),
    ("@else { }", "right after"),
    ("if (a) { x = 1 @}", "write ';' after '1' on line 1"),
    ("f(x)\n@g(x);", "write ';' after ')' on line 1"),
    ("a ==@= b;", "write '=='"),
    ("a !=@= b;", "write '!='"),
    ("a <@> b;", "write '!='"),
    ("a *@* b;", "no power operator"),
    ("a >>@> b;", "no unsigned shift"),
    ("if (a < b @< c) { }", "do not chain"),
    ("if (x && a == b @== c) { }", "do not chain"),
    ("if (a @and b) { }", "write '&&'"),
    ("if (not @a) { }", "write '!'"),
    ("x = a @? 1 : 2;", "write 'if' and 'else'"),
    ("x = @007;", "no leading zero"),
    ("x = @0xff;", "decimal"),
    ("x = @2nd;", "start with a digit"),
    ("x = @.5;", "both sides"),
    ("x = 5.@;", "both sides"),
    ("x = @{};", "new()"),
    ("x = new @Point();", "new()"),
    ("x = [1, 2, @];", "remove the last ','"),
    ("x = [1 @2];", "expected ',' or ']', found '2'"),
    ("x = (1 + 2@;", "expected ')', found ';'"),
    ("x = o.@if;", "reserved"),
    ("f = function @g() { };", "has no name"),
    ("@function g() { }", "has no name"),
    ("f = x =@> x;", "'function (x) { return ...; }'"),
    ("f = function () { }\n@g();", "write ';' after '}' on line 1"),
    ("x = o:f@;", "read a property with '.'"),
    ("o:@1();", "expected a method name"),
    ("o:f() = @1;", "invalid assignment target"),
    ("while (a) { f = function () { @break; }; }", "break used outside of loop"),
    ("while (a) { f = function () { @continue; }; }", "continue used outside of loop"),
    ("for (x @in xs) { }", "for (i = 0;"),
    ("for @x in xs { }", "for (i = 0;"),
    ("do @{ } while (a);", "while (true)"),
    ("switch (a) @{ }", "else if"),
    ('print @"a";', "println(value)"),
    ("(a) = @1;", "invalid assignment target"),
    ('a = "s" = @b;', "invalid assignment target"),
    ("@break; f() = 1;", "break used outside of loop"),
    ("break; x = @;", "expected an expression"),
]

PROGRAM_MISTAKES = [
    ("@", "the program is empty"),
    ("@println(1);", "go inside a function"),
    ("function main() { }\n@var limit = 1;", "go inside a function"),
    ("@def main():", "starts with 'function'"),
    ("function main() { } @}", "closes nothing"),
    ("function main() { }@;", "no ';' follows"),
    ("function main() {\n  if (a) {\n}@\n\n", "'}' to close the '{' of line 1"),
    ("function f() {\n@function main() { }", "'}' to close the '{' of line 1"),
    ("function @while() { }", "reserved"),
    ("function f(a @b) { }", "expected ',' or ')'"),
    ("@class Point { }", "set 'Point = new();'"),
    ("A = 1; function f() { @A = 2; }", "keep state that changes in a property"),
    ("function f() { if (true) { @A = 2; } } A = 1;", "'A' is a constant"),
    ("A = 1; F = function (B) { return function () { B = 1; @A = 2; }; }; B = 1;", "'A' is a"),
    ("A = 1; @A = 2;", "set twice"),
    ("A = 1; function @A() { }", "a function cannot have that name"),
    ("function @A() { } A = 1;", "a function cannot have that name"),
    ("A = @b = 1;", "no variables outside a function"),
    ("A = 1; A.@if = 2;", "reserved"),
    ("A = []; @A[0] = 1;", "only set constants"),
    ("A = 1 @function main() { }", "expected ';'"),
]


def run(source):
    return harness.run_source(source, "--jit=off")


def in_main(statements):
    return "function main() { " + statements + " }"


class SyntaxTest(unittest.TestCase):
    def assert_prints(self, source, output):
        result = run(source)
        self.assertEqual((result.stdout, result.stderr, result.returncode), (output, "", 0))

    def assert_rejected(self, source, *parts):
        result = run(source)
        self.assertEqual((result.stdout, result.returncode), ("", 1))
        header, message = result.stderr.split("\n")[:2]
        self.assertEqual(header, "Error(s) parsing script:")
        for part in parts:
            self.assertIn(part, message)


class Mistakes(SyntaxTest):
    def test_each_says_where_and_what_to_write(self):
        programs = [(in_main(text), hint) for text, hint in STATEMENT_MISTAKES]
        for marked, hint in programs + PROGRAM_MISTAKES:
            with self.subTest(marked):
                lines = marked[: marked.index("@")].split("\n")
                place = f"-- line {len(lines)} col {len(lines[-1]) + 1}: "
                self.assert_rejected(marked.replace("@", ""), place, hint)

    def test_the_caret_lines_up_under_tabs_and_accents(self):
        result = run('function main() {\r\n\tx = "\u00e9"\t?;\r\n}')
        excerpt = 'program.sl:2:10\n\tx = "\u00e9"\t?;\n\t       \t^\n'
        self.assertTrue(result.stderr.endswith(excerpt), result.stderr)

    def test_a_long_line_is_cut_around_the_caret(self):
        line, caret = run(in_main("f(); " * 1000 + "?" + " f();" * 1000)).stderr.splitlines()[-2:]
        self.assertLess(len(line), 300)
        self.assertEqual((line[:3], line[caret.index("^")], line[-3:]), ("...", "?", "..."))

    def test_control_characters_stay_out_of_the_terminal(self):
        self.assertNotIn("\x1b", run(in_main('"\x1b[2J" \x1b')).stderr)


class Slips(unittest.TestCase):
    def warnings(self, source):
        """What a run writes to a terminal on standard error."""
        terminal, errors = pty.openpty()
        with tempfile.NamedTemporaryFile("w", suffix=".sl") as file, open(terminal, "rb") as screen:
            file.write(source)
            file.flush()
            subprocess.run([harness.TRIFLE, file.name], stdout=subprocess.DEVNULL, stderr=errors,
                           check=True, timeout=harness.TIMEOUT_SECONDS)
            os.write(errors, b"end")
            text = b""
            while not text.endswith(b"end"):
                text += screen.read1()
            os.close(errors)
        return re.findall(r"Warning: (.*)\r\n.*:(\d+)\r", text.decode().replace("\r\n  ", " "))

    def test_a_name_read_outside_its_block(self):
        source = in_main('if (true) { s = 1; } println("it is " + s);')
        [(message, column)] = self.warnings(source)
        self.assertIn("'s' is read outside the block that assigns it", message)
        self.assertEqual(int(column), source.index("s);") + 1)
        self.assertEqual(run(source).stderr, "")

    def test_a_name_one_slip_from_a_variable_or_constant(self):
        source = "LIMIT = 1; " + in_main("total = 1; f = function () { return [totla, limit]; };")
        self.assertEqual([message for message, _ in self.warnings(source)],
                         ["'totla' is never assigned; did you mean 'total'?",
                          "'limit' is never assigned; did you mean 'LIMIT'?"])

    def test_other_names_are_left_alone(self):
        source = in_main("counters = 1; x = 2; println([helper, later, y, countesy, length]);")
        self.assertEqual(self.warnings(source + " function helper() { later = 1; }"), [])

    def test_habits_from_other_languages_get_a_hint(self):
        for statement, hint in [("print(1);", "println(value)"), ("len([]);", "length(x)"),
                                ("console.log(1);", "println(value)"), ("null.x;", "is null")]:
            with self.subTest(statement):
                self.assertIn(hint, run(in_main(statement)).stderr.splitlines()[1])

    def test_new_builtins_check_their_arguments(self):
        for call, message in [
            ("fromCharCode(-1)", "No character"), ("fromCharCode(1114112)", "No character"),
            ("fromCharCode(1 << 70)", "No character"), ("fromCharCode(65.0)", "Type error"),
            ("slice([1], -1, 1)", "Indexes -1 to 1"), ("slice([1], 1, 0)", "Indexes 1 to 0"),
            ("slice([1], 0, 1 << 70)", "Indexes 0 to"), ("slice([1], 0)", "Type error"),
            ('slice("a", 0, 1)', "Type error"),
        ]:
            with self.subTest(call):
                self.assertRegex(run(in_main(call + ";")).stderr, f"^{message}")


class Expressions(SyntaxTest):
    def nested(self, depth):
        value = "function () { return " * depth + "x" + "; }()" * depth
        return in_main(f"x = 7; return {value};")

    def test_functions_nest_up_to_a_limit(self):
        self.assert_prints(self.nested(199), "7\n")
        self.assert_rejected(self.nested(200), "limit of 200")

    def test_a_function_named_for_takes_a_function(self):
        main = in_main("for(function () { println(1); });")
        self.assert_prints("function for(f) { f(); }" + main, "1\n")

    def test_functions_that_are_parsed_late_know_constants_and_closures(self):
        start = "A = 1; //" + " " * 200000 + "\n"
        self.assert_prints(start + "function f(A) { A = 5; return A + B; } B = 2;" +
                           in_main("return function () { return f() + A; }();"), "8\n")
        self.assert_rejected(start + "function f() { A = 2; }", "'A' is a constant")


class Files(SyntaxTest):
    PROGRAM = 'function main() {\n\t// \u00fcber\n\tprintln("\u4e16\u754c");\n}\n'

    def test_ways_of_saving_give_the_same_result(self):
        for start in ["", "\ufeff", "#!/usr/bin/env trifle\n", "\ufeff#!trifle\n"]:
            for ending in ["\n", "\r\n", "\r"]:
                with self.subTest(start=start, ending=ending):
                    text = (start + self.PROGRAM).replace("\n", ending)
                    self.assert_prints(text, "\u4e16\u754c\n")
                    self.assert_prints(text + "// no last newline", "\u4e16\u754c\n")
                    line = 5 + start.count("\n")
                    self.assert_rejected(text + "?", f"line {line} col 1:")

    def test_a_byte_order_mark_takes_no_column(self):
        self.assert_rejected("\ufeff?", "line 1 col 1:")

    def test_other_encodings_are_named(self):
        for encoding in ["utf-16", "utf-16-le", "utf-16-be"]:
            self.assert_rejected(self.PROGRAM.encode(encoding), "UTF-16")
        latin = self.PROGRAM.encode("latin-1", "replace")
        self.assert_rejected(latin, "line 2 col 5", "0xFC is not valid UTF-8")
        self.assert_rejected(self.PROGRAM + "\0", "line 5 col 1", "NUL")

    def test_unreadable_paths_are_explained(self):
        with tempfile.TemporaryDirectory() as folder:
            for path, cause in [(folder, "folder, not a file"), (folder + "/a.sl", "No such file")]:
                result = harness.run(path)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(path, result.stderr)
                self.assertIn(cause, result.stderr)


class Limits(SyntaxTest):
    def test_a_long_chain_of_else_if_runs(self):
        chain = " else ".join(f"if (n == {i}) {{ return {i} * 2; }}" for i in range(10_000))
        self.assert_prints(in_main("n = 9999; " + chain), "19998\n")

    def test_trees_within_the_depth_limit_run(self):
        self.assert_prints(in_main("return " + " + ".join(["1"] * 24_000) + ";"), "24000\n")
        self.assert_prints(in_main("return " + "(" * 24_000 + "1" + ")" * 24_000 + ";"), "1\n")

    def test_deeper_trees_are_refused(self):
        for piece in ["1 + ", "(", "[", "!", "f(", "a = ", "a.", "if (a) { ", "if (a) { } else "]:
            with self.subTest(piece):
                self.assert_rejected(in_main(piece * 100_000 + "a;"), "limit of 25000 levels")

    def test_parameters_and_arguments(self):
        def program(parameters, arguments):
            names = ", ".join(f"p{i}" for i in range(parameters))
            values = ", ".join(map(str, range(arguments)))
            return f"function f({names}) {{ return p999; }}" + in_main(f"return f({values});")

        self.assert_prints(program(1000, 1000), "999\n")
        self.assert_rejected(program(1001, 1000), "at most 1000 parameters")
        self.assert_rejected(program(1000, 1001), "at most 1000 arguments")

    def test_wide_programs_run(self):
        count = 100_000
        variables = "".join(f"v{i + 1} = v{i} + 1; " for i in range(count))
        self.assert_prints(in_main(f"v0 = 0; {variables} return v{count};"), f"{count}\n")
        functions = "".join(f"function f{i}() {{ return {i}; }}\n" for i in range(count))
        self.assert_prints(functions + in_main("return f77777();"), "77777\n")

    def test_functions_late_in_a_large_source_mean_the_same(self):
        padding = "// padding\n" * 20_000
        late = "function late() { return true; }"
        hide = 'defineFunction("function true() { }");'
        self.assert_prints(padding + late + in_main(hide + "return late() == (1 == 1);"), "true\n")
        hidden = late + "function true() { return 7; }"
        self.assert_prints(padding + hidden + in_main("return late()();"), "7\n")
        looks = "function looks() { return stacktrace(); }"
        frames = "Frame: root looks\nFrame: root main, a=1\n"
        self.assert_prints(in_main("a = 1; return looks();") + padding + looks, frames)
        unused = "function unused() { break; }"
        self.assert_rejected(in_main("println(1);") + padding + unused, "outside of loop")

    def test_an_endless_source_is_refused(self):
        result = harness.run("/dev/zero")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("limit of 256 MB", result.stderr)


if __name__ == "__main__":
    unittest.main()
