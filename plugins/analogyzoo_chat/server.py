"""One call to a chat server, and the key that may go with it."""

import os
import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from analogyzoo.plugin import ZooError
from analogyzoo_chat import OPENAI, Chat

PLAIN_HEADERS = ("accept", "content-type", "user-agent")
REFUSALS = ("content_policy_violation", "content_filter", "invalid_prompt")
"""The codes with which servers decline a request."""


class Reply(NamedTuple):
    text: str = ""
    finish_reason: str | None = None
    refusal: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0


class CallFailed(ZooError):
    """No reply came, even after the retries. Other calls may still succeed."""


def key_variable(address: str) -> str:
    """Its name follows from the host and the port, so that no file of options can send a key elsewhere."""
    parts = urlsplit(address)
    if (parts.scheme, parts.netloc.lower()) == urlsplit(OPENAI)[:2]:
        return "OPENAI_API_KEY"
    # A dot becomes one underscore, and any other sign its code between two, so that no two hosts share a name.
    host = re.sub(r"[^A-Z0-9.]", lambda sign: f"__{ord(sign[0]):X}__", str(parts.hostname).upper())
    return f"ANALOGYZOO_KEY_{host.replace('.', '_')}" + (f"__{parts.port}" if parts.port else "")


class Server:
    def __init__(self, options: Chat) -> None:
        try:
            import openai
        except ImportError:
            raise ZooError("'chat' needs the package `openai`. Install it with: pip install openai") from None
        self.options = options
        self.variable = key_variable(options.base_url)
        self._key = os.environ.get(self.variable, "").strip()
        is_openai = self.variable == "OPENAI_API_KEY"
        if is_openai and not self._key:
            raise ZooError("OpenAI's server needs a key in OPENAI_API_KEY. For another server, set base_url.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ZooError(f"the key in {self.variable} has a character that no key has.")
        self.client = openai.OpenAI(
            api_key=self._key or "none",
            base_url=options.base_url,
            max_retries=options.retries,
            timeout=options.timeout,
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        # The client takes further credentials from OPENAI_* variables, and would send them to any server.
        ambient = [name for name in self.client.default_headers if name.lower() not in PLAIN_HEADERS]
        self._headers: dict[str, Any] = {} if is_openai else dict.fromkeys(ambient, openai.omit)
        self._headers["Authorization"] = f"Bearer {self._key or 'none'}"

    def ask(self, content: list[Any]) -> Reply:
        import openai

        try:
            completion = self.client.chat.completions.create(
                model=self.options.model,
                messages=[{"role": "user", "content": content}],
                extra_body=self.options.request,
                extra_headers=self._headers,
            )
        except openai.APIStatusError as error:
            return self._declined(error)
        except (openai.APIError, ValueError) as error:
            raise CallFailed(self._without_key(str(error))) from None
        choices = getattr(completion, "choices", None)
        if not choices or choices[0].message is None:
            raise CallFailed("the server sent something other than a reply.")
        message = choices[0].message
        return Reply(
            self._without_key(str(message.content or "")),
            choices[0].finish_reason,
            message.refusal and self._without_key(str(message.refusal)),
            *(getattr(completion.usage, name, None) or 0 for name in ("prompt_tokens", "completion_tokens")),
        )

    def _declined(self, error: Any) -> Reply:
        """A refusal is a reply. An error that every other call would meet too stops the run."""
        status = error.status_code
        said = f"the server answered {status}: {self._without_key(error.message)[:300]}"
        if status == 400 and error.code in REFUSALS:
            return Reply(refusal=said)
        if status in (401, 403):
            raise ZooError(f"{said}\nThe key for this server goes in {self.variable}.") from None
        is_passing = status in (408, 409, 429) or status >= 500
        if is_passing and "insufficient_quota" not in (error.type, error.code):
            raise CallFailed(said) from None
        raise ZooError(said) from None

    def _without_key(self, text: str) -> str:
        """Servers repeat a key that they reject. A very short one is a placeholder, and may be part of any word."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text
