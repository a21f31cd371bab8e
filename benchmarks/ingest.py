"""Filtering PersonalDialog-shaped records to Parquet: ours against a plain `json.loads` loop."""

import json
import random
import re
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from xxhash import xxh3_64_hexdigest

from pipeline.corpus.conversations import Conversations
from pipeline.corpus.filtering import DROPPED, filter_corpus
from pipeline.corpus.placing import OUTCOMES, place
from pipeline.corpus.settings import FilterSettings
from pipeline.corpus.splits import SPLITS
from pipeline.records import Dialogue, Profile, Turn
from pipeline.tables import DIALOGUES

SETTINGS = FilterSettings(("gender", "area", "interests"), dev_share=0.02, test_share=0.02)

_SCHEMAS = {**dict.fromkeys(SPLITS, DIALOGUES), "dropped": DROPPED}
_WORDS = (
    "我 你 他们 咱们 今天 明天 周末 早上 刚才 已经 还是 真的 特别 有点 一起 打算 觉得 听说 喜欢 "
    "记得 出门 下班 做饭 跑步 爬山 排队 搬家 复习 面条 饺子 火车 地铁 雨伞 图书馆 公园 邻居 同事 "
    "小猫 照片 天气 暖和 热闹 便宜 好看 辛苦 的 了 吗 呢 吧 啊 不 也 都 在 去 ， 。 ！ ？ ~ ok 3"
)
_TAGS = "围棋 烘焙 骑行 书法 露营 科幻 养花 羽毛球 爵士乐 纪录片 攝影 DIY 钓鱼 天文 陶艺 话剧"
_PLACES = (
    "四川 绵阳,浙江 宁波,湖南 岳阳,山东 烟台,云南 大理,陕西 宝鸡,上海 静安区,北京 西城区,"
    "甘肃,吉林,海外 挪威,海外 其他"
)
_TURN_COUNTS = (2,) * 11 + (3,) * 4 + (4, 4, 5, 6, 10)
_POOL_SIZE = 20_000

_CHINESE = (
    "[\u2014-\u2026\u3001-\u303f\u3400-\u9fff\uf900-\ufaff\uff01-\uff65\U00020000-\U0003ffff]"
)
_SEGMENTATION_SPACE = re.compile(f" (?<={_CHINESE} )(?={_CHINESE})")


def write_corpus(path: Path, records: int) -> None:
    """Seeded records, of which about 7.6% pass the filter, like the paper's 410K of 5.4M."""
    rng = random.Random(0)
    words, tags, places = _WORDS.split(), _TAGS.split(), _PLACES.split(",")

    def utterance() -> list[str]:
        return [" ".join(rng.choices(words, k=rng.randint(2, 18)))]

    def profile() -> dict[str, Any]:
        if rng.random() < 0.03:
            return {"tag": [""], "loc": "", "gender": ""}
        interests = rng.sample(tags, rng.randint(1, 6)) if rng.random() < 0.343 else []
        return {
            "tag": [";".join(interests)],
            "loc": rng.choice(places) if rng.random() < 0.85 else "其他",
            "gender": rng.choice(["male", "female"]),
        }

    utterances = [json.dumps(utterance(), ensure_ascii=False) for _ in range(_POOL_SIZE)]
    profiles = [json.dumps(profile(), ensure_ascii=False) for _ in range(_POOL_SIZE)]
    with path.open("w", encoding="utf-8") as file:
        for turns in rng.choices(_TURN_COUNTS, k=records):
            speakers = 3 if turns > 2 and rng.random() < 0.11 else 2
            file.write(
                f'{{"dialog": [{", ".join(rng.choices(utterances, k=turns))}], '
                f'"profile": [{", ".join(rng.choices(profiles, k=speakers))}], '
                f'"uid": {[turn % speakers for turn in range(turns)]}}}\n'
            )


def ours(path: Path, out: Path) -> None:
    filter_corpus({"train": path}, SETTINGS, out)


def peer(path: Path, out: Path) -> None:
    """One pass that cleans only what it keeps, and holds that until our rule has split it."""
    out.mkdir(parents=True, exist_ok=True)
    kept: list[Dialogue] = []
    source = path.name
    copies: dict[str, int] = {}
    counts: Counter[str] = Counter()
    pending: dict[str, list[Any]] = {name: [] for name in _SCHEMAS}
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(
                pq.ParquetWriter(out / f"{name}.parquet", schema, compression="zstd")
            )
            for name, schema in _SCHEMAS.items()
        }

        def flush(name: str) -> None:
            rows = pending[name]
            if name == "dropped":
                columns = list(zip(*rows, strict=True))
                counts.update(columns[-1])
                writers[name].write_table(pa.table(columns, schema=DROPPED))
            else:
                counts[name] += len(rows)
                writers[name].write_table(
                    pa.Table.from_pylist(msgspec.to_builtins(rows), DIALOGUES)
                )
            rows.clear()

        def add(name: str, row: Any) -> None:
            pending[name].append(row)
            if len(pending[name]) == 8192:
                flush(name)

        for number, line in enumerate(stack.enter_context(path.open("rb")), 1):
            record = json.loads(line.decode())
            id_ = xxh3_64_hexdigest(line.strip())
            copy = copies[id_] = copies.get(id_, 0) + 1
            if copy > 1:
                id_ = f"{id_}~{copy}"
            if reason := _peer_reason(record):
                add("dropped", (id_, source, number, reason))
            else:
                kept.append(_peer_dialogue(record, id_, source, number))
        placement = place(Conversations.of(kept), {"train": len(kept)}, SETTINGS)
        for dialogue, outcome in zip(kept, placement.outcomes.tolist(), strict=True):
            add(OUTCOMES[outcome], dialogue)
        for name, rows in pending.items():
            if rows:
                flush(name)
    funnel = {
        "source": source,
        "format": "personal_dialog",
        "read": counts.total(),
        "kept": {name: count for name, count in counts.items() if name in SPLITS},
        "dropped": {name: count for name, count in counts.items() if name not in SPLITS},
        "ignored": {},
    }
    (out / "funnel.json").write_text(json.dumps({"train": funnel}), encoding="utf-8")


def check_agreement(ours_out: Path, peer_out: Path) -> None:
    """Raises unless every table is equal row for row, and the funnels are equal."""
    for name in _SCHEMAS:
        first, second = (pq.read_table(out / f"{name}.parquet") for out in (ours_out, peer_out))
        if not first.equals(second):
            raise AssertionError(f"{name}.parquet differs from the peer's")
    first, second = (json.loads((out / "funnel.json").read_bytes()) for out in (ours_out, peer_out))
    if first != second:
        raise AssertionError("funnel.json differs from the peer's")


def _peer_reason(record: dict[str, Any]) -> str:
    speakers = set(record["uid"])
    if len(speakers) != 2:
        return "not_dyadic"
    first, second = record["profile"][speakers.pop()], record["profile"][speakers.pop()]
    if not (first["gender"] and second["gender"]):
        return "no_gender"
    if first["loc"] in ("", "其他") or second["loc"] in ("", "其他"):
        return "no_area"
    if not (first["tag"][0] and second["tag"][0]):
        return "no_interests"
    return "" if all(text.strip() for (text,) in record["dialog"]) else "empty_turn"


def _peer_dialogue(record: dict[str, Any], id_: str, source: str, line: int) -> Dialogue:
    speakers = sorted(set(record["uid"]))
    first, second = (
        Profile(
            profile["gender"],
            ", ".join(place for place in profile["loc"].split() if place != "其他"),
            tuple(profile["tag"][0].split(";")),
        )
        for profile in (record["profile"][speaker] for speaker in speakers)
    )
    turns = tuple(
        Turn(speakers.index(uid), _SEGMENTATION_SPACE.sub("", " ".join(text.split())), index > 0)
        for index, (uid, (text,)) in enumerate(zip(record["uid"], record["dialog"], strict=True))
    )
    return Dialogue(id_, (first, second), turns, source, line)
