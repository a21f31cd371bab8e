"""The settings of `kind: endpoint`."""

from typing import Any
from urllib.parse import urlsplit

from ...bounds import Count, CountOrZero, Positive
from ..outside import OutsideSettings
from ..prompt import PROMPTS


class EndpointSettings(OutsideSettings, frozen=True, kw_only=True, tag="endpoint"):
    url: str  # up to and with /v1
    name: str  # of the model, as the server knows it
    prompt: str = PROMPTS["en"]
    revision: str = ""  # any label. A server can change unseen, so a new one asks it again
    request: dict[str, Any] = {}  # noqa: RUF012  # further fields; null leaves one of ours out
    key_variable: str = "OPENAI_API_KEY"
    concurrency: Count = 8
    retries: CountOrZero = 5
    timeout: Positive = 120  # seconds, for each attempt

    def __post_init__(self) -> None:
        parts = urlsplit(self.url)
        if parts.username or parts.password or parts.query:  # so the message does not show it
            raise ValueError(
                f"the url would be stored, so it takes no password and no query; "
                f"put the key in {self.key_variable}"
            )
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError(f"the url must be like http://localhost:8000/v1, not {self.url}")
        if not self.key_variable.isidentifier() or self.key_variable != self.key_variable.upper():
            raise ValueError("key_variable is the name of an environment variable, in capitals")
