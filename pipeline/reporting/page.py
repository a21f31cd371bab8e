"""The report as one HTML file that needs no network."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..errors import printable
from .blocks import Report


def render_page(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["printable"] = printable
    return environment.get_template("page.html").render(report=report)
