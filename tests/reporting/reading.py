"""Reading a run's report, and what its files say the report should hold."""

import json
from contextlib import chdir
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from pipeline.cli.comparing import compare
from pipeline.cli.showing import show
from pipeline.project.layout import Layout
from pipeline.sets import ANSWERED, read_sets, union
from tests.audit.small_run import invoke

SECRET = "Wang13800"
MARKUP = "</script><script>document.title='ran'</script><img src=x> <b>x</b> | *y* <!--"


class Page(HTMLParser):
    """A page's tags, and its tables by the heading above them."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.tables, self.heading, self.texts = [], {}, "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag in ("h2", "h3", "summary", "th", "td"):
            self.texts = []
        elif tag == "table":
            self.rows = self.tables.setdefault(self.heading, [])
        elif tag == "tr":
            self.rows.append([])

    def handle_data(self, text):
        self.texts.append(text)

    def handle_endtag(self, tag):
        text = " ".join(" ".join(self.texts).split())
        if tag in ("h2", "h3", "summary"):
            self.heading = text
        elif tag in ("th", "td"):
            self.rows[-1].append(text)

    def table(self, title):
        [(header, *rows)] = [rows for heading, rows in self.tables.items() if title in heading]
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def read(run, name):
    text = (run / name).read_text("utf-8")
    return json.loads(text) if name.endswith(".json") else text


def twin(run):
    return Page(MarkdownIt().enable("table").render(read(run, "report.md")))


def paths_of(run):
    return Layout("demo", lambda path: run.parents[1] / path)


def exchanges_of(run):
    return {e.id: e for e in union(read_sets(paths_of(run).sets(), ANSWERED))}


def shown(run):
    with chdir(run.parents[1]):
        return invoke(show, run.name).stdout


def compared(run, rival, leader):
    """What `bipersona compare` says of truthful."""
    with chdir(run.parents[1]):
        output = invoke(compare, "--systems", f"{rival},{leader}", "--json").stdout
    changes = {(own["set"], own["metric"]): own for own in json.loads(output)["metrics"]}
    return changes["interview", "truthful"]
