"""The one selection of a report's page: the views that follow it, its address, and the keyboard."""

import unittest

import test_report
from harness import ROOT
from test_report import PROGRAM, SIMULATED, TIGHT


class SelectionTest(test_report.InBrowser):
    def selection(self):
        """What the source, the tree, the description and the timeline each show."""
        return (self.current_line(), self.browser.each(".compilation option:checked"),
                self.browser.text(".details h3"), self.browser.each(".lane[aria-current] .label"))

    def address(self):
        return self.browser.evaluate("location.hash")

    def focused(self):
        return self.browser.text(":focus")

    def tab_to(self, selector):
        for _ in range(60):
            self.browser.press("Tab")
            if self.browser.each(f":is({selector}):focus"):
                return
        self.fail(f"Tab does not reach {selector}")

    def test_every_view_follows_a_row_of_the_timeline(self):
        self.show_work()
        self.browser.click(".lanes .label a", "large")
        lines, [compilation], heading, rows = self.selection()
        self.assertEqual((lines, heading, rows), ([3], f"compilation {compilation}", ["large"]))
        self.assertIn("large", compilation)
        self.assertEqual(self.visible_calls(), [])

        self.browser.click(".site", "large")
        lines, [compilation], heading, rows = self.selection()
        self.assertEqual((lines, heading, rows),
                         ([8], "not inlined work → large at 8:22", ["work"]))
        self.assertIn("work", compilation)

    def test_the_mark_of_a_deoptimization_leads_to_its_story(self):
        self.program.write_text(PROGRAM.replace("500", "200000"))  # Long enough for a curve.
        self.show("report", *SIMULATED, TIGHT)
        for mark in (".lanes .deopt", ".warm-up .exit", ".own-track .deopt"):
            with self.subTest(mark):
                self.browser.click(".site", "large")
                self.browser.click(mark)
                lines, _, heading, rows = self.selection()
                self.assertEqual((lines, heading, rows),
                                 ([1], "deoptimization in leaf at 1:27", ["work"]))
                self.assertEqual(self.browser.each(".tree [aria-current]"), ["leaf"])
                self.assertRegex(self.browser.text(".details"),
                                 r"assumed Add\(int\), met Number 0.5.*Node became.*Threw away")
                self.assertEqual(len(self.browser.each(".lanes .deopt.chosen, .exit.chosen")), 2)

    def test_a_function_lists_where_it_was_and_was_not_inlined(self):
        self.program.write_text(PROGRAM.replace("middle(x) + ", "middle(x) + leaf(x) + "))
        self.show("report", *SIMULATED, "--never-inline=work:leaf")
        self.browser.click("#calls .link", "leaf")
        self.assertEqual(self.browser.each(".details h4"),
                         ["Where it was not inlined", "Where it was inlined"])
        self.assertEqual([row[0] for row in self.cells(".details")], ["work 8:22", "middle 2:29"])
        self.assertEqual(self.browser.each(".related .call"), ["leaf", "leaf"])
        self.assertIn("inlined at 1, not inlined at 1", self.browser.text(".details"))
        self.browser.click(".details table a", "work 8:22")
        self.assertEqual(self.selection()[2], "not inlined work → leaf at 8:22")

    def test_a_site_with_mixed_fates_opens_on_a_refusal(self):
        self.program.write_text((ROOT / "examples/budget.sl").read_text().replace("20000", "300"))
        self.show("report", *SIMULATED, "--inline=default:min-benefit=0")
        mixed = self.browser.each(".site.mixed")
        self.assertTrue(mixed)
        for index in range(len(mixed)):
            self.browser.click(".site.inlined")
            self.browser.evaluate(f"document.querySelectorAll('.site.mixed')[{index}].click()")
            self.assertRegex(self.browser.text(".details h3"), "^not inlined")

    def test_a_search_finds_a_function_or_says_that_there_is_none(self):
        self.show_work()
        self.browser.type(".search input", "L")
        self.assertEqual(self.browser.each(".search a"), ["leaf", "middle", "large"])
        self.browser.press("ArrowDown", "ArrowDown", "Enter")
        self.assertEqual(self.selection()[2], "function middle at line 2")
        self.assertEqual(self.browser.each(".results-list:not([hidden])"), [])
        for box in (".search", "#timeline", "#calls"):
            self.browser.type(f"{box} input[type=search]", "<i>")
            self.assertRegex(self.browser.text(f"{box} .no-match"), "No name has “L?<i>” in it")

    def test_the_address_holds_the_selection(self):
        self.show("report", *SIMULATED, TIGHT)
        visited = [(self.address(), self.selection())]
        for choice in ((".site", "leaf"), ("#calls .link", "large"), (".lanes .deopt", ""),
                       (".lanes .label a", "work"), (".site.unseen", ""),
                       (".line[data-line='4'] .keyword", "")):
            self.browser.click(*choice)
            visited.append((self.address(), self.selection()))
        self.assertEqual(len({heading for _, (_, _, heading, _) in visited[1:]}), 6)
        self.browser.click("nav a", "Histograms")
        self.browser.reload()
        self.assertEqual((self.address(), self.selection()), visited[-1])
        self.assertTrue(self.browser.each(".code:not([hidden])"))
        for earlier in reversed(visited[:-1]):
            self.browser.go(-1)
            self.assertEqual((self.address(), self.selection()), earlier)
        for address, selection in visited[1:]:
            self.browser.open(self.page, fragment=address)
            self.assertEqual(self.selection(), selection)
            self.assertLess(self.browser.evaluate("inlining.getBoundingClientRect().top"), 100)

    def test_an_address_from_another_run_says_so(self):
        self.write("report", *SIMULATED)
        for address in ("function=%3Cimg%20src=x%3E", "function=__proto__", "compilation=99",
                        "compilation=1&call=99", "deopt=-1", "line=999", "line=%", "a=b&tier=x"):
            with self.subTest(address):
                self.browser.open(self.page, fragment=f"#{address}")
                self.assertIn("names nothing in this run", self.browser.text(".details"))
                self.assertEqual(self.browser.errors, [])

    def test_the_theme_lasts(self):
        self.show("report", *SIMULATED)
        self.browser.click(".theme")
        self.browser.reload()
        self.assertEqual(self.browser.each("html", "e.className"), ["dark"])
        self.show("compare", *SIMULATED, TIGHT)
        self.assertEqual(self.browser.each("html", "e.className"), ["dark"])

    def test_the_keyboard_moves_through_the_source_and_the_tree(self):
        self.show_work()
        start = self.address()
        self.browser.press("ArrowDown")
        self.assertEqual(self.current_line(), [11])
        self.browser.press("ArrowUp")
        self.tab_to(".call")
        self.assertEqual(self.focused(), "large")
        self.browser.press("ArrowUp")
        self.assertEqual(self.current_line(), [2])
        self.browser.press("ArrowLeft", "ArrowLeft")
        self.assertEqual(self.visible_calls(), ["middle", "large"])
        self.browser.press("ArrowRight", "ArrowDown")
        self.assertEqual(self.focused(), "leaf")
        self.browser.go(-1)
        self.assertEqual(self.address(), start)

    def test_the_keyboard_reaches_lines_and_deoptimizations(self):
        self.show_work()
        self.browser.reload()
        self.tab_to(".source .text")
        self.browser.press(*["ArrowUp"] * 4)
        self.assertEqual(self.selection()[2], "line 4")
        self.assertTrue(self.browser.each(".code:not([hidden]) .own"))
        self.tab_to(".lanes .deopt")
        self.browser.press("Enter")
        self.assertIn("deoptimization", self.selection()[2])
        self.assertTrue(self.browser.each(".details:focus"))

    def test_the_keyboard_copies_each_flag(self):
        self.show_work()
        self.browser.allow_clipboard()
        flags = self.browser.each(".details .flag")
        self.assertEqual(len(flags), 2)
        for flag in flags:
            self.tab_to(".details .copy")
            self.browser.press("Enter")
            self.assertEqual(self.browser.evaluate("navigator.clipboard.readText()"), flag)
            self.assertEqual(self.focused(), "Copied")
        self.assertEqual(self.browser.each(".flag:not(:has(+ .copy))"), [])

        self.browser.evaluate("void (navigator.clipboard.writeText = () => Promise.reject())")
        self.browser.press("Enter")
        self.assertEqual(self.browser.evaluate("String(getSelection())"), flags[-1])


if __name__ == "__main__":
    unittest.main()
