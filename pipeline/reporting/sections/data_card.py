"""The data card: sources, the funnel from rows read to rows kept, splits and their overlap."""

from ...records import PRESENCES
from ..blocks import ABSENT, Cell, Section, Table, number, number_columns, text_columns
from ..run import FinishedRun

_LENGTHS = {
    "mean_turns": "mean turns",
    "mean_turn_length": "mean turn length",
    "p95_turn_length": "95th percentile",
}
_OVERLAPS = {
    "equal": ("equal", ","),
    "swapped": ("swapped", ","),
    "extended": ("extended", ","),
    "shared_personas": ("shared personas", ","),
    "shared_people": ("shared people", ","),
    "shared_exchanges": ("shared exchanges", ","),
    "exchange_share": ("share of exchanges", ".1%"),
}


def data_card(run: FinishedRun) -> Section:
    tables = (part(run) for part in (_sources, _funnel, _ignored, _splits, _overlap, _cut))
    return Section("Data card", [table for table in tables if table])


def _sources(run: FinishedRun) -> Table:
    rows = [
        [
            role,
            Cell(run.guarded(source["name"]), [source["sha256"]]),
            source["licence"],
            source["credit"],
            number(source["bytes"], ","),
        ]
        for role, source in run.card["sources"].items()
    ]
    columns = [
        *text_columns("role", "file and SHA-256", "licence", "credit"),
        *number_columns("bytes"),
    ]
    return Table("Sources", columns, rows)


def _funnel(run: FinishedRun) -> Table:
    rows: list[list[Cell | str]] = []
    for key, file in run.card["funnel"].items():
        read = file["read"]
        name = Cell(key, [run.guarded(file["source"]), file["format"]])
        rows.append([name, "read", number(read, ","), _share(0, read, read)])
        fates = {f"kept for {split}": n for split, n in file["kept"].items()}
        fates |= {f"dropped: {reason}": n for reason, n in file["dropped"].items()}
        before = 0
        for fate, count in fates.items():
            if count:
                rows.append(["", fate, number(count, ","), _share(before, count, read)])
                before += count
    columns = [*text_columns("file", "fate"), *number_columns("dialogues", "share of those read")]
    return Table("Funnel", columns, rows, "Every dialogue read is kept or dropped for one reason.")


def _ignored(run: FinishedRun) -> Table | None:
    rows = [
        [key, run.guarded(kind), number(count, ",")]
        for key, file in run.card["funnel"].items()
        for kind, count in file.get("ignored", {}).items()
    ]
    columns = [*text_columns("file", "what"), *number_columns("count")]
    note = "Parts of the files and of their records that were read past, and that no model sees."
    return Table("Ignored", columns, rows, note) if rows else None


def _cut(run: FinishedRun) -> Table:
    stored = run.card["cut"]
    counts = [
        (split, kind, own["cut"], own["of"])
        for split, cuts in stored["splits"].items()
        for kind, own in cuts.items()
    ] + [
        (name, f"replies of {system}", own["cut"], own["replies"])
        for system, sets in run.details["systems"].items()
        for name, own in sets.items()
        if "cut" in own
    ]
    rows = [[at, kind, number(cut, ","), number(of, ",")] for at, kind, cut, of in counts if cut]
    note = (
        "The generators read {profile} tokens of a profile, {turn} of a turn and {context} of a "
        "history. A system's reply is cut at decoding.max_tokens. All that is not listed is whole."
    ).format(**stored["limits"])
    return Table("Cut", [*text_columns("where", "what"), *number_columns("cut", "of")], rows, note)


def _share(before: int, count: int, whole: int) -> Cell:
    if not whole:
        return Cell(ABSENT)
    return Cell(f"{count / whole:.1%}", bar=(before / whole, (before + count) / whole))


def _splits(run: FinishedRun) -> Table:
    rows = [
        [
            name,
            *(number(split[key], ",") for key in ("dialogues", "replies")),
            *(number(split["presence"][p] / max(1, split["replies"]), ".1%") for p in PRESENCES),
            *(number(split[key], ".1f") for key in _LENGTHS),
        ]
        for name, split in run.card["splits"].items()
        if split["dialogues"]
    ]
    headings = ("dialogues", "replies", *PRESENCES, *_LENGTHS.values())
    note = (
        "User, robot and none are the shares of replies by whose profile the rules find in them. "
        "Lengths are in words, or in characters for Chinese."
    )
    return Table("Splits", [*text_columns("split"), *number_columns(*headings)], rows, note)


def _overlap(run: FinishedRun) -> Table:
    pairs = run.card["overlap"]
    stored = {k: shown for k, shown in _OVERLAPS.items() if all(k in p for p in pairs.values())}
    rows = [
        [pair, *(number(counts[key], form) for key, (_, form) in stored.items())]
        for pair, counts in pairs.items()
    ]
    columns = [*text_columns("splits"), *number_columns(*(name for name, _ in stored.values()))]
    note = f"Counted after {run.card['removed_for_overlap']:,} dialogues were removed for overlap."
    if "exchange_share" in stored:
        note += (
            " An exchange is two turns in a row. The share is that of the second split's exchanges"
            " which stand in the first, greetings and stock phrases included."
        )
    return Table("Overlap between splits", columns, rows, note)
