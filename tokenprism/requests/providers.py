"""Ask OpenAI or Anthropic to count a request. This is the one place where a prompt leaves."""

from __future__ import annotations

import importlib
import os
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from tokenprism.errors import TokenprismError
from tokenprism.figure import Certainty, Figure
from tokenprism.models import find_model
from tokenprism.requests.provider_bodies import anthropic_body, responses_body
from tokenprism.requests.request import Api, Request

TIMEOUT_SECONDS = 20.0


class ProviderError(TokenprismError):
    """The provider could not be asked, or did not give a count."""


@dataclass(frozen=True)
class Provider:
    name: str
    package: str
    default_url: str

    @property
    def key_variable(self) -> str:
        return f"{self.package.upper()}_API_KEY"

    @property
    def url(self) -> str:
        return os.environ.get(f"{self.package.upper()}_BASE_URL") or self.default_url

    @property
    def warning(self) -> str:
        host = urlsplit(self.url).hostname
        return f"The whole request leaves this machine: it is sent to {self.name} ({host})."


OPENAI = Provider("OpenAI", "openai", "https://api.openai.com/v1")
ANTHROPIC = Provider("Anthropic", "anthropic", "https://api.anthropic.com")


@dataclass(frozen=True)
class ProviderCount:
    provider: str
    figure: Figure
    left_out: tuple[str, ...] = ()
    """What the counting endpoint cannot be told, which makes the figure a lower bound."""

    @property
    def tokens(self) -> int:
        return self.figure.tokens

    @property
    def exact(self) -> bool:
        return self.figure.exact

    @property
    def reason(self) -> str:
        return " ".join(self.figure.reasons) or f"{self.provider} counted this very request."


def provider_for(request: Request) -> Provider:
    framing = find_model(request.model).framing
    if framing and framing.family == "claude":
        return ANTHROPIC
    if framing and framing.family == "openai":
        return OPENAI
    raise ProviderError(
        f"Only OpenAI's and Anthropic's chat models can be asked, and {request.model} is neither."
    )


def ask_provider(request: Request, key: str, timeout: float = TIMEOUT_SECONDS) -> ProviderCount:
    """Send the request to its provider's counting endpoint, with `key` and no other."""
    provider = provider_for(request)
    key = key.strip()
    if not key or not key.isascii() or not key.isprintable():
        raise ProviderError(f"{provider.name} needs an API key, of plain ASCII characters.")
    body, left_out = (anthropic_body if provider is ANTHROPIC else responses_body)(request)
    sdk = _import_sdk(provider)
    try:
        tokens = getattr(_send(sdk, provider, body, key, timeout), "input_tokens", None)
    except sdk.APIError as error:
        problem = _explain(sdk, error, timeout).replace(key, "[key]")
        raise ProviderError(f"{provider.name} {problem}") from None
    except ValueError:
        tokens = None
    if type(tokens) is not int:
        raise ProviderError(f"{provider.name} answered, but not with a count.")
    reasons = []
    if provider is ANTHROPIC:
        reasons.append("Anthropic calls its count an estimate.")
    elif request.api is not Api.RESPONSES:
        reasons.append(
            "OpenAI counts only Responses bodies, so this was converted; the framing can differ."
        )
    certainty = Certainty.ESTIMATE if reasons else Certainty.EXACT
    if left_out:
        certainty = Certainty.AT_LEAST
        reasons.append(f"Not carried over: {', '.join(left_out)}.")
    return ProviderCount(provider.name, Figure(tokens, certainty, tuple(reasons)), tuple(left_out))


def _import_sdk(provider: Provider) -> Any:
    try:
        return importlib.import_module(provider.package)
    except ImportError:
        raise ProviderError(
            f"Asking {provider.name} needs its SDK: pip install 'tokenprism[providers]'"
        ) from None


def _send(sdk: Any, provider: Provider, body: dict[str, Any], key: str, timeout: float) -> Any:
    options = {"api_key": key, "base_url": provider.url, "timeout": timeout, "max_retries": 0}
    # The SDKs add headers from the environment, which could carry the host's own key.
    if provider is ANTHROPIC:
        headers = {"X-Api-Key": key, "Authorization": sdk.omit}
        with sdk.Anthropic(**options) as client:
            messages = client.beta.messages if "betas" in body else client.messages
            return messages.count_tokens(**body, extra_headers=headers)
    with sdk.OpenAI(**options) as client:
        headers = {"Authorization": f"Bearer {key}"}
        return client.responses.input_tokens.count(**body, extra_headers=headers)


def _explain(sdk: Any, error: Any, timeout: float) -> str:
    if isinstance(error, sdk.APITimeoutError):
        return f"did not answer within {timeout:g} seconds."
    if isinstance(error, sdk.APIConnectionError):
        return "could not be reached. Check the network."
    if isinstance(error, sdk.AuthenticationError):
        return "did not accept the API key."
    if isinstance(error, sdk.RateLimitError):
        return "says that this key is over its rate or spending limit. Try again later."
    detail = error.body.get("error", error.body) if isinstance(error.body, dict) else None
    message = detail.get("message") if isinstance(detail, dict) else None
    said = str(message or error.message)[:500]
    if (status := getattr(error, "status_code", 0)) >= 500:
        return f"has a fault of its own (status {status}). Try again later. It said: {said}"
    return f"refused the request: {said}"
