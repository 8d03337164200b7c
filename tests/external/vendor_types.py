"""Checks saved requests against the request types in the vendors' own packages."""

import collections
import json
import pathlib
import re
import sys
import typing

import botocore.session
import botocore.validate
import pydantic
import typing_extensions
from anthropic.types.beta import message_create_params as anthropic
from google.genai import types as gemini
from openai.types.chat import completion_create_params as chat
from openai.types.responses import response_create_params as responses

# What other servers send in OpenAI's format, and want back.
ECHOED = {"reasoning", "reasoning_content", "reasoning_details", "extra_content"}


def faults(value, kind, path=""):
    """Walks a TypedDict. pydantic reads an `Iterable` lazily, and so would pass anything."""
    origin, arguments = typing_extensions.get_origin(kind), typing_extensions.get_args(kind)
    if origin in (typing_extensions.Required, typing_extensions.NotRequired, typing.Annotated):
        return faults(value, arguments[0], path)
    if origin in (typing.Union, type(int | str)):
        return min((faults(value, one, path) for one in arguments), key=distance)
    if typing_extensions.is_typeddict(kind):
        return member_faults(value, hints(kind), path)
    if origin is dict:
        return [] if isinstance(value, dict) else [f"{path}: not an object"]
    if origin not in (None, typing.Literal, typing_extensions.Literal):
        if not isinstance(value, list):
            return [f"{path}: not a list"]
        return [it for at, item in enumerate(value) for it in faults(item, arguments[0], f"{path}[{at}]")]
    if origin is not None:
        return [] if value in arguments else [f"{path}: not one of {arguments}"]
    fits = isinstance(value, (int, float) if kind is float else kind)
    return [] if fits else [f"{path}: not {kind.__name__}"]


def distance(found):
    """How unlike a union's member a value is, so that the report is about the likeliest."""
    return sum(100 if re.search(r"(type|role): not one of|(\]|input|content): not \w+$", it) else 1 for it in found)


def hints(kind, known={}):
    if kind not in known:
        known[kind] = typing_extensions.get_type_hints(kind, include_extras=True)
    return known[kind]


def member_faults(value, members, path):
    if not isinstance(value, dict):
        return [f"{path}: not an object"]
    required = {key for key, it in members.items() if typing_extensions.get_origin(it) is typing_extensions.Required}
    found = [f"{path}.{key}: missing" for key in required - value.keys()]
    for key, member in value.items():
        # A JSON Schema may have any keyword.
        if key == "input_schema":
            found += [] if member.get("type") == "object" else [f"{path}.{key}: not an object's"]
        elif key in members:
            found += faults(member, members[key], f"{path}.{key}")
        else:
            found.append(f"{path}.{key}: unknown")
    return found


def check_chat(body):
    for message in body["messages"]:
        for holder in [message, *message.get("tool_calls", [])]:
            for key in ECHOED:
                holder.pop(key, None)
        if message["role"] == "assistant" and isinstance(message["content"], list):
            message["content"] = [it for it in message["content"] if it["type"] != "thinking"]
    return faults({"model": "m", **body}, chat.CompletionCreateParamsBase | chat.CompletionCreateParamsStreaming)


def check_responses(body):
    return faults(body, responses.ResponseCreateParamsBase | responses.ResponseCreateParamsStreaming)


def check_anthropic(body):
    kind = anthropic.MessageCreateParamsBase | anthropic.MessageCreateParamsStreaming
    return faults({"model": "m", "max_tokens": 1, **body}, kind)


def check_gemini(body):
    try:
        for content in body["contents"]:
            gemini.Content.model_validate_json(json.dumps(content))
        config = {key: value for key, value in body.items() if key != "contents"}
        # The REST body nests these, where the SDK's own config has them at its top.
        gemini.GenerationConfig.model_validate_json(json.dumps(config.pop("generationConfig", {})))
        gemini.GenerateContentConfig.model_validate_json(json.dumps(config))
        return []
    except pydantic.ValidationError as error:
        return [str(error)]


CONVERSE = botocore.session.get_session().get_service_model("bedrock-runtime").operation_model("ConverseStream")


def check_bedrock(body):
    report = botocore.validate.ParamValidator().validate({"modelId": "m", **body}, CONVERSE.input_shape)
    return [report.generate_report()] if report.has_errors() else []


CHECKS = {
    "openai": check_chat,
    "openai-compatible": check_chat,
    "openai-responses": check_responses,
    "anthropic": check_anthropic,
    "gemini": check_gemini,
    "bedrock": check_bedrock,
}


def main(folder):
    counts, failed = collections.Counter(), False
    for file in sorted(pathlib.Path(folder).glob("*.json")):
        provider = file.name.split(".")[0]
        found = CHECKS[provider](json.loads(file.read_text()))
        if not counts[provider]:
            damaged = json.loads(file.read_text())
            (damaged.get("messages") or damaged.get("input") or damaged["contents"])[0]["rol"] = 1
            assert CHECKS[provider](damaged), f"the check of {provider} passes anything"
        counts[provider] += 1
        for fault in found:
            failed = True
            print(f"{file.name}: {fault}")
    assert counts.keys() == CHECKS.keys(), counts
    print(f"The vendors' types {'refused some of' if failed else 'took'} {counts.total()} requests: {dict(counts)}")
    sys.exit(failed)


main(sys.argv[1])
