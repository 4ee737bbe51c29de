"""Every other provider, through pydantic-ai and the provider's own SDK."""

import json
import re
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from eidos.descriptor.frozen import thaw
from eidos.extras import needs_extra
from eidos.models.chat import (
    ChatReply,
    ChatRequest,
    Message,
    ModelError,
    ReplyError,
    cut_off,
    no_tools,
    refused,
)
from eidos.models.chat.backends.http_errors import Server
from eidos.models.chat.background import Background
from eidos.models.chat.redaction import excerpt, public_settings
from eidos.models.chat.replies import shows_thinking
from eidos.models.chat.tool_calls import tool_call
from eidos.phrasing import did_you_mean

if TYPE_CHECKING:
    from pydantic_ai.messages import ModelMessage, ModelResponse
    from pydantic_ai.models import Model, ModelRequestParameters
    from pydantic_ai.settings import ModelSettings

_VARIABLE_PREFIXES = {
    "bedrock": "AWS",
    "cohere": "CO",
    "gateway": "PYDANTIC_AI_GATEWAY",
    "github": "(?:GITHUB_)?COPILOT",
}
"""Providers whose environment variables do not start with their name."""


class ProviderBackend:
    """`PROVIDER:NAME`, set up by the environment variables that pydantic-ai documents for it."""

    def __init__(self, provider: str, name: str) -> None:
        family = re.split("[-/]", provider)[0]
        prefix = _VARIABLE_PREFIXES.get(family, family.upper())
        places = public_settings(rf"{prefix}_\w*(?:URL|BASE|ENDPOINT|REGION|LOCATION|PROJECT)\w*")
        self.identity = json.dumps(["pydantic-ai", provider, name, places])
        self._server = Server(
            f"The provider {provider}",
            address_fix=f"Check the network, and any address that is set for {provider}.",
            model_fix=f"Check that {name!r} is in the provider's list of models.",
            key_fix=f"Check the key, which is usually in {family.upper()}_API_KEY.",
        )
        self._model = Background(partial(_model, provider, name))

    async def send(self, request: ChatRequest) -> ChatReply:
        """One request, with the SDK's own retries off where that can be done."""
        response = await self._model.use(partial(self._exchange, request))
        from pydantic_ai.messages import ModelMessagesTypeAdapter

        text, usage = response.text or "", response.usage
        if response.finish_reason == "content_filter":
            raise refused(excerpt(text or "a content filter stopped it"))
        if response.finish_reason == "length":
            counted = any(n for key, n in usage.details.items() if re.match("reason|thought", key))
            thinking = counted or bool(response.thinking) or shows_thinking(text)
            raise cut_off(request, thinking=thinking)
        calls = tuple(tool_call(c.tool_name, c.args, c.tool_call_id) for c in response.tool_calls)
        # Signatures may sit on any part, so the whole response goes back.
        whole = ModelMessagesTypeAdapter.dump_json([response]).decode() if request.tools else ""
        return ChatReply(
            text, usage.input_tokens or None, usage.output_tokens or None, calls, whole
        )

    def close(self) -> None:
        """Closes the connections."""
        self._model.close()

    async def _exchange(self, request: ChatRequest, model: "Model") -> "ModelResponse":
        from pydantic_ai import exceptions
        from pydantic_ai.direct import model_request

        try:
            return await model_request(
                model,
                messages_of(request.messages),
                model_settings=_settings(request, model),
                model_request_parameters=_output(request, model),
            )
        except exceptions.ModelHTTPError as error:
            body = json.dumps(error.body or "", default=str)
            raise self._server.failed(error.status_code, error.headers or {}, body) from None
        except exceptions.ModelConnectionError as error:
            raise self._server.lost(error) from None
        except exceptions.ContentFilterError as error:
            raise refused(excerpt(error.message)) from None
        except exceptions.ModelEmptyResponseError:
            raise ReplyError("The reply is empty. Try again, or use another model.") from None


def _model(provider: str, name: str) -> "Model":
    with needs_extra("providers", f"The provider {provider!r}, unlike ollama and openai,"):
        from pydantic_ai.exceptions import UserError
        from pydantic_ai.models import infer_model
        from pydantic_ai.providers import infer_provider_class

    try:
        try:
            infer_provider_class(provider)
        except ValueError:
            choices = (
                "Use one that pydantic-ai lists, such as anthropic, google or bedrock; for a "
                f"local model, write ollama:{provider}:{name}."
            )
            fix = did_you_mean(provider, ("ollama", "openai", "anthropic", "google"), choices)
            raise ModelError(f"There is no provider {provider!r}. {fix}") from None
        return infer_model(f"{provider}:{name}")
    except (UserError, ImportError) as error:
        # These name the variable to set or the package to install.
        raise ModelError(f"The provider {provider} is not set up. {excerpt(str(error))}.") from None


def messages_of(turns: Iterable[Message]) -> "list[ModelMessage]":
    """Put a conversation into pydantic-ai's form."""
    from pydantic_ai import messages as parts

    messages: list[ModelMessage] = []
    for message in turns:
        if message.thinking:
            messages += parts.ModelMessagesTypeAdapter.validate_json(message.thinking)
            made = [part for part in messages[-1].parts if isinstance(part, parts.ToolCallPart)]
            if len(made) == len(message.tool_calls):
                for own, call in zip(made, message.tool_calls, strict=True):
                    own.tool_call_id = call.id
                continue
            messages.pop()  # Some of its calls were read from its text.
        if message.role == "assistant":
            calls = [
                parts.ToolCallPart(c.name, dict(c.arguments), c.id) for c in message.tool_calls
            ]
            said = [parts.TextPart(message.content)] if message.content or not calls else []
            messages.append(parts.ModelResponse([*said, *calls]))
            continue
        part: parts.ModelRequestPart
        if message.role == "tool":
            call = message.tool_calls[0]
            part = parts.ToolReturnPart(call.name, message.content, call.id)
        elif message.role == "system":
            part = parts.SystemPromptPart(message.content)
        else:
            part = parts.UserPromptPart(message.content)
        if messages and isinstance(last := messages[-1], parts.ModelRequest):
            last.parts = [*last.parts, part]
        else:
            messages.append(parts.ModelRequest([part]))
    return messages


def _settings(request: ChatRequest, model: "Model") -> "ModelSettings":
    settings: ModelSettings = {"max_tokens": request.max_tokens}
    if "claude" not in model.model_name:  # Anthropic's API refuses any temperature.
        settings["temperature"] = request.temperature
    if model.system != "bedrock":  # Its SDK cannot be told for one request.
        settings["max_retries"] = 0
    return settings


def _output(request: ChatRequest, model: "Model") -> "ModelRequestParameters":
    from pydantic_ai.models import ModelRequestParameters
    from pydantic_ai.output import OutputObjectDefinition
    from pydantic_ai.tools import ToolDefinition

    if request.tools and not model.profile.get("supports_tools", True):
        raise no_tools(model.model_name)
    tools = [
        ToolDefinition(
            name=tool.name,
            description=tool.description,
            parameters_json_schema=thaw(tool.parameters),
        )
        for tool in request.tools
    ]
    if request.schema is None:
        return ModelRequestParameters(function_tools=tools)
    enforced = model.profile.get("supports_json_schema_output", False)
    return ModelRequestParameters(
        function_tools=tools,
        output_mode="native" if enforced else "prompted",
        output_object=OutputObjectDefinition(thaw(request.schema), name="reply"),
    )
