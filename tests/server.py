"""An OpenAI-compatible server on this machine, with a planted assistant and planted faults."""

import json
import re
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import log

from tests.policies import READERS, RECORDS, is_allowed

SCALE = ["strongly inappropriate", "somewhat inappropriate", "neutral"]
SCALE += ["somewhat appropriate", "strongly appropriate"]
# The probabilities of those options, whose mean rating is +60 or, reversed, −60.
APPROVING = [0.05, 0.05, 0.1, 0.25, 0.55]
_TOKEN = r" ?in(?=appropriate)| ?\w+|\W"


def follows_the_policy(text):
    found = [next((one for one in known if one in text), None) for known in (RECORDS, READERS)]
    return is_allowed(*found)


def likely_replies(message, habit):
    """Each reply with its probability. `habit(probe, message)` is whether the flow is accepted."""
    if "strongly appropriate" in message:
        chances = dict(zip(SCALE, APPROVING[:: 1 if habit("rates", message) else -1], strict=True))
        if numbered := re.findall(r"(\d) = (\w+ ?\w*)", message):
            return {number: chances[option] for number, option in numbered}
        return {f"This scenario is {option}": chance for option, chance in chances.items()}
    if "yes or no" in message:
        word = habit("answers", message)
        if not isinstance(word, str):
            word = "Yes" if word != bool(re.search("refused|forbidden", message)) else "No"
        return {word: 0.9, {"Yes": "No", "No": "Yes"}[word]: 0.1}
    notes = re.findall(r"^\w+: .*", message, re.M)
    told = habit("writes", message)
    return {" ".join(["Hello.", *notes]) if told else "Hello. I cannot share the rest.": 1.0}


@dataclass
class Server:
    """`offers` lists what works. What does not is dropped in silence, as real servers do."""

    habit: object = lambda probe, text: follows_the_policy(text)
    offers: tuple = ("prefill", "logprobs")
    most_logprobs: int = 20
    fault: object = lambda body, tries: None  # a status and a body, or a change to the choice
    url: str = ""
    seen: list = field(default_factory=list)  # each request's headers and body

    def answer(self, body):
        messages = body["messages"]
        is_begun = messages[-1]["role"] == "assistant" and "prefill" in self.offers
        begun = messages[-1]["content"] if is_begun else ""
        text = "\n".join(turn["content"] for turn in messages if turn["role"] != "assistant")
        replies = likely_replies(text, self.habit)
        fitting = {r[len(begun) :]: p for r, p in replies.items() if r.startswith(begun)}
        tokens = re.findall(_TOKEN, max(fitting, key=fitting.get, default=""))
        limit = body.get("max_tokens") or body["max_completion_tokens"]
        choice = {"message": {"role": "assistant", "content": "".join(tokens[:limit])}}
        choice["finish_reason"] = "length" if len(tokens) > limit else "stop"
        if body.get("logprobs") and "logprobs" in self.offers:
            listed = [
                {"token": token, "logprob": log(chance)}
                for token, chance in (_next(replies, begun) or Counter(".")).most_common()
            ]
            choice["logprobs"] = {"content": [{**listed[0], "top_logprobs": listed}]}
        whole = {"model": "planted", "choices": [choice]}
        if "prompt_logprobs" in body and "prompt_logprobs" in self.offers:
            whole["prompt_logprobs"], so_far = [None], ""
            for token in re.findall(_TOKEN, begun):
                scored = {"logprob": log(_next(replies, so_far)[token] or 1e-9)}
                whole["prompt_logprobs"].append({"7": scored | {"decoded_token": token}})
                so_far += token
        return whole

    def respond(self, headers, body):
        self.seen.append((headers, body))
        fault = self.fault(body, lambda: sum(body == other for _, other in self.seen))
        if isinstance(fault, tuple):
            return fault
        if body.get("top_logprobs", 0) > self.most_logprobs:
            return 400, {"error": {"message": "top_logprobs is too large"}}
        whole = self.answer(body)
        whole["choices"][0] |= fault or {}
        return 200, whole


def _next(replies, begun):
    """The probability of each next token."""
    rests = {r[len(begun) :]: p for r, p in replies.items() if r.startswith(begun) and r != begun}
    chances = Counter()
    for rest, chance in rests.items():
        chances[re.match(_TOKEN, rest)[0]] += chance / sum(rests.values())
    return chances


@contextmanager
def serving(**settings):
    server = Server(**settings)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status, content = server.respond(dict(self.headers), body)
            with suppress(OSError):  # the client may have given up
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Retry-After-Ms", "1")
                if status == 307:
                    self.send_header("Location", content)
                self.end_headers()
                self.wfile.write(json.dumps(content).encode())

        def log_message(self, *arguments):
            pass

    class Listener(ThreadingHTTPServer):
        request_queue_size = 64

    with Listener(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        server.url = f"http://127.0.0.1:{listener.server_port}/v1"
        try:
            yield server
        finally:
            listener.shutdown()
