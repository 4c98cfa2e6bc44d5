"""A stand-in for the Hugging Face Hub on this machine, which serves some folders."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def serving(models, newest=None):
    """`models` gives each name's revision and folder. Yields the address, for HF_ENDPOINT.

    A mirror that is behind names the `newest` revision, and does not hold it.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            parts = re.match(r"(/api/models)?/([^/]+/[^/]+)/(\w+)/\w+/?([^?]*)", self.path)
            revision, folder = models.get(parts and parts[2], ("", None))
            files = {file.name: file for file in folder.iterdir()} if folder else {}
            if (
                not files
                or (newest and newest in self.path)
                or (parts[3] == "resolve" and parts[4] not in files)
            ):
                self.send_error(404)
                return
            if parts[3] == "resolve":
                body = files[parts[4]].read_bytes()
            elif parts[3] == "tree":
                sizes = {name: file.stat().st_size for name, file in files.items()}
                listed = [
                    {"type": "file", "path": n, "size": s, "oid": n} for n, s in sizes.items()
                ]
                body = json.dumps(listed).encode()
            else:
                names = [{"rfilename": name} for name in files]
                body = json.dumps(
                    {"id": parts[2], "sha": newest or revision, "siblings": names}
                ).encode()
            self.send_response(200)
            self.send_header("X-Repo-Commit", revision)
            self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
