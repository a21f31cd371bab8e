import hashlib
import io
import socket
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pipeline.corpus.sources import Source, describe, fetch_official
from pipeline.errors import InputError

MEMBERS = {"./top/train.txt": b"learn", "./top/pretrain.txt": b"no", "../valid.txt": b"score"}


def tgz():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, data in reversed(MEMBERS.items()):
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in reversed(MEMBERS.items()):
            archive.writestr(name, data)
    return buffer.getvalue()


FILES = {"/a.tgz": tgz(), "/download?id=7": zipped(), "/plain": b"as it is", "/cut": b"x" * 99}


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            if self.path not in FILES:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(FILES[self.path])))
            self.end_headers()
            return self.wfile.write(FILES[self.path][: 9 if self.path == "/cut" else None])

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def source_at(server, route, member=""):
    url = f"http://127.0.0.1:{server.server_port}{route}"
    return Source(
        "corpus/train.txt", url, hashlib.sha256(FILES.get(route, b"")).hexdigest(), member
    )


def files_outside_cache(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.parent.name != "cache"]
    return {path.name: path.read_bytes() for path in files}


@pytest.mark.parametrize("route", ["/a.tgz", "/download?id=7"])
def test_one_download_serves_several_members(server, tmp_path, route):
    for member in ("train.txt", "valid.txt"):
        target = tmp_path / "raw" / f"my_{member}"
        fetch_official(source_at(server, route, member), target, tmp_path / "cache")
    assert files_outside_cache(tmp_path) == {"my_train.txt": b"learn", "my_valid.txt": b"score"}
    assert server.requests == [route]


def test_a_damaged_cache_is_downloaded_again(server, tmp_path):
    arguments = source_at(server, "/plain"), tmp_path / "file", tmp_path / "cache"
    fetch_official(*arguments)
    next((tmp_path / "cache").iterdir()).write_bytes(b"rot")
    fetch_official(*arguments)
    assert describe(tmp_path / "file") == {
        "name": "file",
        "bytes": 8,
        "sha256": arguments[0].sha256,
    }


@pytest.mark.parametrize(
    ("route", "change", "message"),
    [
        ("/gone", {}, "/gone answered 404"),
        ("/cut", {}, "connection broke"),
        ("/plain", {"sha256": "0" * 64}, "wrong checksum"),
        ("/plain", {"member": "train.txt"}, "not a tar or zip"),
        ("/plain", {"url": ""}, "no official download"),
        ("/a.tgz", {"member": "test.txt"}, "no file named test.txt"),
        ("/download?id=7", {"member": "test.txt"}, "no file named test.txt"),
    ],
)
def test_a_failure_is_explained_and_leaves_nothing(server, tmp_path, route, change, message):
    source = replace(source_at(server, route), **change)
    with pytest.raises(InputError, match=message):
        fetch_official(source, tmp_path / "file", tmp_path / "cache")
    assert not files_outside_cache(tmp_path)


def test_without_a_network_the_message_says_what_to_do(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/a.tgz"
        with pytest.raises(InputError, match=f"{url} could not be reached.*corpus/train.txt"):
            fetch_official(Source("corpus/train.txt", url, "0" * 64), tmp_path / "file", tmp_path)


def test_a_download_needs_a_checksum():
    with pytest.raises(ValueError, match="sha256"):
        Source("train.txt", "http://127.0.0.1/train.txt")
