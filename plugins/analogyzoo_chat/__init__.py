"""`chat`: a vision-language model behind any server that speaks OpenAI's chat API."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, PositiveFloat, field_validator

from analogyzoo.plugin import Component, SolverOptions, hookimpl, refuse

OPENAI = "https://api.openai.com/v1"
OWN_FIELDS = ("model", "messages", "stream", "n")


class Chat(SolverOptions):
    """A vision-language model behind an OpenAI-compatible server. It needs the extra `chat`."""

    implementation = "analogyzoo_chat.solver:ChatSolver"

    name: str = "chat"
    model: str = Field(min_length=1)
    """The server's name for it."""
    base_url: str = OPENAI
    pictures: Literal["sheet", "panels"] = "sheet"
    """One picture of the whole puzzle, or one of each panel."""
    size: Annotated[int, Field(ge=32, le=512)] = 192
    """The side of a panel."""
    prompt: str | None = None
    """It replaces ours, and may use `$rows`, `$columns`, `$context`, `$choices`, `$letters` and `$pictures`."""
    detail: Literal["auto", "low", "high", "original"] | None = None
    """The level of detail to ask for in pictures. By default none is stated."""
    request: dict[str, JsonValue] = Field(default_factory=dict)
    """Further fields of each request, such as `max_completion_tokens` or `temperature`. By default there are none."""
    parallel: Annotated[int, Field(ge=1, le=256)] = 8
    """Calls at a time."""
    retries: Annotated[int, Field(ge=0, le=10)] = 3
    timeout: PositiveFloat = 600.0
    """Seconds for one call."""

    @field_validator("base_url")
    @classmethod
    def _check_address(cls, address: str) -> str:
        """The messages do not repeat it, for it may hold a key."""
        try:
            parts = urlsplit(address)
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        if not is_address or not address.isascii() or "\\" in address:
            raise refuse("", "expected an address such as http://localhost:8000/v1.")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise refuse("", "an address may hold no password, key or query. A key goes in an environment variable.")
        return address.rstrip("/")

    @field_validator("request")
    @classmethod
    def _check_request(cls, request: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := [field for field in OWN_FIELDS if field in request]:
            raise refuse(taken[0], "the solver sets this field itself.")
        return request


@hookimpl
def analogyzoo_components() -> list[type[Component]]:
    return [Chat]
