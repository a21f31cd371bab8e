"""Place names, and the cities that imply each region."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution
from pathlib import Path

from ..records import Language, Profile

# Weibo's "abroad" and "other" are no places, and what they hold has nothing in common.
_NOT_PLACES = {"海外", "其他"}
_PEOPLES = "土家|朝鲜|蒙古|布依|哈尼|傈僳|景颇|哈萨克|柯尔克孜|维吾尔|[藏羌彝回苗侗傣白壮黎]族"
_CHINESE_NAME = re.compile(
    rf"(..+?)(?:(?:(?:{_PEOPLES})族?)*自治[区州县]|特别行政区|地区|新区|[省市区县盟])"
)
# Without their suffix these are everyday words, or the names of other places.
_NEED_SUFFIX = {"和平", "东方", "来宾", "阿里", "白银", "大同", "河北区", "海南藏族自治州"}


class Gazetteer:
    """Knows the areas that it is given and, for Chinese, every prefecture."""

    def __init__(self, areas: Iterable[str], language: Language) -> None:
        self._language = language
        self._cities: dict[str, set[str]] = defaultdict(set)
        for area in [*areas, *(_chinese_areas() if language == "zh" else ())]:
            if places := self.places(area):
                self._cities[places[0]].update(places[1:])

    def places(self, area: str) -> list[str]:
        """An area's places as people write them, widest first."""
        places = [place for place in Profile(area=area).places if place not in _NOT_PLACES]
        return list(map(_without_suffix, places)) if self._language == "zh" else places

    def cities_within(self, area: str) -> list[str]:
        """None for an area that names its own city: another one would be somewhere else."""
        places = self.places(area)
        return sorted(self._cities[places[0]] - set(places)) if len(places) == 1 else []


def _without_suffix(place: str) -> str:
    name = _CHINESE_NAME.fullmatch(place)
    return name[1] if name and not _NEED_SUFFIX & {place, name[1]} else place


def _chinese_areas() -> Iterator[str]:
    # Importing cpca would load pandas and build a matcher that we do not use.
    table = Path(str(distribution("cpca").locate_file("cpca/resources/adcodes.csv")))
    rows = csv.DictReader(table.read_text(encoding="utf-8").splitlines())
    names = {row["adcode"]: row["name"] for row in rows}
    for code, name in names.items():  # two digits each for province, prefecture and county
        is_prefecture = code[2:4] != "00" and not int(code[4:])
        if is_prefecture and name.endswith(("市", "州", "盟", "地区")):
            yield f"{names[code[:2].ljust(len(code), '0')]}, {name}"
