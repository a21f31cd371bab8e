"""Any bot's replies, outside a run: from a server, a responder's folder or a plain chat model."""

import shutil
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from platformdirs import user_cache_path

from .engine.decoding.settings import DecodingSettings
from .engine.progress import progress_bar
from .errors import InputError
from .generators.outside import Outside
from .generators.protocols import Generator
from .json_files import read_json
from .ranking.ranker import Ranker
from .records import Exchange, Language, Reply
from .responder_folder import SETTINGS, read_responder
from .sampling import chunks

if TYPE_CHECKING:
    from .generators.trainable import Trainable

_MAX_TOKENS = 64
_GREEDY_AT_ONCE = 120  # exchanges
_RESUMES_WITHIN = 24 * 3600  # seconds; the bot may well have changed since


def responder_language(bot: str | None) -> Language | None:
    """None if the bot is no responder."""
    if not bot or not (path := Path(bot, SETTINGS)).is_file():
        return None
    return read_json(path)["language"]


def ask_server(
    server: dict[str, Any], exchanges: Sequence[Exchange], max_tokens: int | None, fresh: bool
) -> list[Reply]:
    """Replies are kept only until all are there, so that a changed bot never gets an old score."""
    from .generators.endpoint.model import Endpoint
    from .generators.endpoint.settings import EndpointSettings

    try:
        settings = msgspec.convert(server, EndpointSettings)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None
    run = settings.url, settings.name, settings.prompt, [e.id for e in exchanges], Path.cwd()
    cache = user_cache_path("bipersona") / sha256(ascii(run).encode()).hexdigest()[:16]
    for folder in cache.parent.glob("*/"):
        if (fresh and folder == cache) or time.time() - folder.stat().st_mtime > _RESUMES_WITHIN:
            shutil.rmtree(folder, ignore_errors=True)
    outside = Outside(cache, cache, max_tokens or _MAX_TOKENS)
    generations = Endpoint(settings, outside).candidates(exchanges)
    shutil.rmtree(cache, ignore_errors=True)
    return [generation.reply(generation.candidates[0]) for generation in generations]


def ask_responder(
    folder: Path, exchanges: Sequence[Exchange], max_tokens: int | None, device: str
) -> list[Reply]:
    from .generators.folder import load_generator

    decoding, ranker = read_responder(folder, device)
    decoding = replace(decoding, max_tokens=max_tokens or decoding.max_tokens)
    return _ask(load_generator(folder), decoding, ranker, exchanges, device)


def ask_chat_model(
    name: str, prompt: str, exchanges: Sequence[Exchange], max_tokens: int | None, device: str
) -> list[Reply]:
    """Greedily, as a server does at a temperature of 0."""
    from .generators.chat.model import open_prompted

    greedy = DecodingSettings(beams=1, groups=1, min_tokens=0, batch_size=_GREEDY_AT_ONCE)
    decoding = replace(greedy, max_tokens=max_tokens or _MAX_TOKENS, precision="auto")
    return _ask(open_prompted(name, prompt), decoding, Ranker(), exchanges, device)


def _ask(
    model: "Trainable",
    decoding: DecodingSettings,
    ranker: Ranker,
    exchanges: Sequence[Exchange],
    device: str,
) -> list[Reply]:
    from .engine.modeling.devices import Worker
    from .generators.decoder import Decoder
    from .generators.limits import describe_question_cuts

    for line in describe_question_cuts(exchanges, model.inputs.codec, model.inputs.lengths):
        print(line, file=sys.stderr)
    decoder: Generator = Decoder(model, decoding, Worker.start(device))
    replies = list[Reply]()
    with progress_bar(None, "interview", total=len(exchanges), unit="reply", leave=False) as bar:
        for part in chunks(exchanges, decoding.batch_size):
            generations = ranker.with_signals(part, decoder.candidates(part))
            replies += (own.reply(ranker.rule.choose(own.candidates)) for own in generations)
            bar.update(len(part))
    return replies
