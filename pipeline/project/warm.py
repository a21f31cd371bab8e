"""A process that imports the slow libraries once, and forks a copy of itself for each stage.

Importing torch and transformers takes seconds, which is longer than most of the demo's stages. The
project's own code is imported anew in each copy, so a stage runs just as it does by itself.
"""

import gc
import json
import os
import runpy
import signal
import socket
import socketserver
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

_ADDRESS = "BIPERSONA_WARM"
_LONGEST_ADDRESS = 107  # bytes, on Linux
_STREAMS = (1, 2)
_LIBRARIES = (
    *("pandas", "pyarrow.parquet", "nltk", "torch._dynamo", "torch._inductor.config"),
    *("transformers.models.auto.modeling_auto", "transformers.models.llama.modeling_llama"),
    "transformers.models.bert.modeling_bert",
)


@contextmanager
def warm_start(environment: dict[str, str]) -> Iterator[dict[str, str]]:
    """Gives what to add to a stage's environment for it to start warm."""
    with TemporaryDirectory() as private:
        address = str(Path(private, "socket"))
        forks_safely = sys.platform == "linux" and "CUDA_VISIBLE_DEVICES" not in environment
        if not forks_safely or len(os.fsencode(address)) > _LONGEST_ADDRESS:
            yield {}
            return
        command = [sys.executable, "-m", "pipeline.project.warm", address]
        # The libraries read their number of threads as they load.
        with subprocess.Popen(command, env=os.environ | environment) as server:
            try:
                yield {_ADDRESS: address}
            finally:
                server.kill()


def hand_over() -> int | None:
    """Have a warm copy run this stage, and give its exit status; None if there is none yet."""
    if not (address := os.environ.pop(_ADDRESS, None)):
        return None
    with socket.socket(socket.AF_UNIX) as connection:
        if connection.connect_ex(address):
            return None
        socket.send_fds(connection, [b"."], _STREAMS)
        connection.sendall(json.dumps([sys.argv, dict(os.environ)]).encode() + b"\n")
        return int(connection.recv(8) or 1)


class _Handler(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        _, streams, _, _ = socket.recv_fds(self.request, 1, len(_STREAMS))
        for stream, number in zip(streams, _STREAMS, strict=True):
            os.dup2(stream, number)
        sys.argv, environment = json.loads(self.rfile.readline())
        os.environ.update(environment)
        stage = get_context("fork").Process(
            target=runpy.run_module, args=("stages", None, "__main__")
        )
        stage.start()
        stage.join()
        self.wfile.write(str(stage.exitcode).encode())


def _serve(address: str) -> None:
    class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
        max_children = 1024

        def service_actions(self) -> None:
            super().service_actions()
            if os.getppid() != parent:  # the run was killed
                os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = os.getppid()
    gc.disable()
    for library in _LIBRARIES:
        import_module(library)
    gc.freeze()  # or each copy's first collection would touch every page
    gc.enable()
    Server(address, _Handler).serve_forever()


if __name__ == "__main__":
    _serve(sys.argv[1])
