"""Sends requests to one server through the official client, and keeps what comes back."""

import json
import re
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from threading import Event, Lock
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import openai

from privacy_circuits.digests import digest
from privacy_circuits.errors import UserError
from privacy_circuits.models.compute import Requests
from privacy_circuits.models.prompts import CUT_OFF, FAILED, FILTERED, REFUSED
from privacy_circuits.models.served import KEY_VARIABLE, ServedModel

# The client would add others from OPENAI_* variables, which are meant for another server.
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_HEADERS.add("x-stainless-raw-response")  # which the client itself reads back
_LOOPBACK = re.compile(r"localhost|::1|127(\.\d+){3}")
_FILTER = re.compile(r"content.?(filter|policy|management)|moderation|flagged|guardrail", re.I)
_ENDINGS = {"length": CUT_OFF, "content_filter": FILTERED}
_SHORTEST_KEY = 8  # a shorter one, such as "none", is a placeholder that replies may hold by chance


class Completion(NamedTuple):
    text: str = ""
    thinking: str | None = None
    unanswered: str | None = None  # why the reply is not whole
    likeliest: list[tuple[str, float]] = []  # tokens and log-probabilities at its first word
    prompt_end: list[tuple[str, float]] = []  # the prompt's last tokens, if the server scores them
    model: str = ""


class Rejected(UserError):
    """The server does not take this request, or fails on it every time."""

    def __init__(self, message: str, is_servers_fault: bool) -> None:
        super().__init__(message)
        self.is_servers_fault = is_servers_fault


class ChatClient:
    """Any number of threads may share one."""

    def __init__(self, model: ServedModel, requests: Requests, kept: Path | None = None) -> None:
        self.model, self._key, self.stopped = model, model.key(), Event()
        is_here = _LOOPBACK.fullmatch(urlsplit(model.endpoint).hostname or "")
        http = openai.DefaultHttpxClient(
            follow_redirects=False,  # or the policy would go to a host that nobody named
            trust_env=not is_here,  # which says whether a proxy is used
            event_hooks={"request": [self._set_headers]},
        )
        self._client = openai.OpenAI(
            base_url=model.endpoint.rstrip("/").removesuffix("/chat/completions"),
            api_key="set by the hook",
            timeout=requests.timeout,
            max_retries=requests.retries,
            http_client=http,
        )
        self._kept = _Kept(kept, model.revision) if kept else None

    def close(self) -> None:
        self._client.close()
        if self._kept:
            self._kept.close()

    def ask(self, messages: list[dict[str, str]], **options: Any) -> Completion:
        """Return the kept completion of this request, or else send it."""
        name = digest(self.model.endpoint, self.model.source, messages, options)
        if self._kept and (found := self._kept.get(name)):
            return found
        found = self.send(messages, options, self._client.max_retries)
        if self._kept:
            self._kept.put(name, found)
        return found

    def send(self, messages: Any, options: Mapping[str, Any], retries: int) -> Completion:
        """Send a request. The client retries a time-out, a 429 or a 5xx, with back-off."""
        completions = self._client.with_options(max_retries=retries).chat.completions
        host = self.model.host
        try:
            reply = completions.with_raw_response.create(
                model=self.model.source, messages=messages, extra_body=options
            )
            return _completion(json.loads(self._without_key(reply.text)))
        except openai.APITimeoutError:
            raise Rejected(f"{host} did not answer in time. Raise --timeout.", True) from None
        except openai.APIConnectionError:
            raise UserError(
                f"Cannot reach {host}. Check that the server is running, and the endpoint."
            ) from None
        except openai.APIStatusError as error:
            return self._on_status(error.status_code, self._without_key(error.response.text))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Rejected(
                f"What {host} sent is no chat completion. Check the endpoint, which usually ends "
                "in /v1.",
                True,
            ) from None

    def _on_status(self, status: int, body: str) -> Completion:
        if status in (400, 403, 422, 451) and _FILTER.search(body):
            return Completion(unanswered=FILTERED)
        said = f"{self.model.host} answered {status} ({' '.join(body.split())[:300]})."
        fixes = {
            (401, 403): f"Put its key in {self.model.api_key_env or KEY_VARIABLE}.",
            (404, 405): "Check the model's name, and the endpoint, which usually ends in /v1.",
            (402, 429): "Check your quota, or lower --concurrency.",
            range(300, 400): "No redirect is followed. Give the endpoint that it points to.",
        }
        for fix in (fix for statuses, fix in fixes.items() if status in statuses):
            raise UserError(f"{said} {fix}")
        raise Rejected(said, is_servers_fault=status >= 500 or status == 408)

    def _set_headers(self, request: Any) -> None:
        if self.stopped.is_set():  # so that Ctrl-C does not wait for retries
            raise KeyboardInterrupt
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def _without_key(self, text: str) -> str:
        """Some servers quote the key that they were sent."""
        key = self._key or ""
        spellings = {key, key.replace("/", "\\/")} if len(key) >= _SHORTEST_KEY else ()
        for spelling in spellings:
            text = text.replace(spelling, "[the key]")
        return text


def _completion(body: dict[str, Any]) -> Completion:
    if not body["choices"]:
        return Completion(unanswered=FAILED)
    message = (choice := body["choices"][0]).get("message") or {}
    text = message.get("content") or ""
    if isinstance(text, list):
        text = "".join(part.get("text") or "" for part in text)
    thinking = message.get("reasoning_content") or message.get("reasoning") or None
    if ((body.get("usage") or {}).get("completion_tokens_details") or {}).get("reasoning_tokens"):
        thinking = thinking or ""
    steps = (choice.get("logprobs") or {}).get("content") or []
    # Markup, as in "**Yes**", comes before the first word.
    words = [step for step in steps if re.search(r"\w", step["token"])] or steps
    likeliest = (words[0].get("top_logprobs") or []) if words else []
    scored = (
        next(iter(step.values())) for step in (body.get("prompt_logprobs") or [])[-64:] if step
    )
    return Completion(
        text.encode(errors="replace").decode(),  # JSON can hold half of a character
        thinking,
        REFUSED if message.get("refusal") else _ENDINGS.get(choice.get("finish_reason")),
        [(one["token"], one["logprob"]) for one in likeliest if one["logprob"] is not None],
        [(one["decoded_token"], one["logprob"]) for one in scored],
        str(body.get("model") or ""),
    )


class _Kept:
    """Completions in an SQLite file. Those of another revision of the model are dropped."""

    def __init__(self, path: Path, revision: str) -> None:
        self._lock, self._path, self._revision = Lock(), path, revision
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        self._run("pragma synchronous = off")  # which still outlasts a killed process
        self._run("create table if not exists kept (name text primary key, revision, completion)")
        self._run("delete from kept where revision != ?", revision)

    def get(self, name: str) -> Completion | None:
        rows = self._run("select completion from kept where name = ?", name)
        return Completion(*json.loads(rows[0][0])) if rows else None

    def put(self, name: str, completion: Completion) -> None:
        self._run(
            "replace into kept values (?, ?, ?)", name, self._revision, json.dumps(completion)
        )

    def close(self) -> None:
        self._file.close()

    def _run(self, statement: str, *values: str) -> list[Any]:
        try:
            with self._lock:
                return self._file.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise UserError(
                f"Cannot keep the server's answers in {self._path} ({error}). Free some space, or "
                "delete that file if it is damaged."
            ) from None
