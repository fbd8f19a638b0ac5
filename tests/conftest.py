import importlib
import os
import uuid
from pathlib import Path

import fsspec.config
import pytest
from hypothesis import settings

from redraft.corpora.places import locate
from tests.servers import BIN, OFFLINE, free_port, serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The folder of real data, which is not part of the repository."""
    if "REDRAFT_REFERENCE_DATA" not in os.environ:
        pytest.skip("REDRAFT_REFERENCE_DATA is not set")
    return Path(os.environ["REDRAFT_REFERENCE_DATA"]).absolute()


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["REDRAFT_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def buckets():
    """An emulator each for `gs://bucket` and `s3://bucket`, for this process and those that it starts."""
    gcs, s3 = free_port(), free_port()
    emulator = [BIN / "gcp-storage-emulator", "start", "--host=127.0.0.1", f"--port={gcs}", "--in-memory"]
    addresses = {
        "STORAGE_EMULATOR_HOST": f"http://127.0.0.1:{gcs}",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{s3}",
    }
    with (
        serving([*emulator, "--default-bucket=bucket"], gcs),
        serving([BIN / "moto_server", "--host=127.0.0.1", f"--port={s3}"], s3),
        pytest.MonkeyPatch.context() as patch,
    ):
        for key, value in (OFFLINE | addresses).items():
            if key not in ("PYTHONPATH", "LOOPBACK_ONLY", "NO_PROXY", "no_proxy"):
                patch.setenv(key, value)
        patch.setitem(fsspec.config.conf, "gs", {"token": "anon"})
        locate("s3://bucket").fs.mkdir("bucket")
        yield


@pytest.fixture
def loopback_only(monkeypatch):
    importlib.import_module("tests.loopback.sitecustomize")
    for key in "LOOPBACK_ONLY", "PYTHONPATH":
        monkeypatch.setenv(key, OFFLINE[key])


@pytest.fixture(params=["gs", "s3"])
def bucket(request, buckets, loopback_only):
    """An unused prefix."""
    return locate(f"{request.param}://bucket/{uuid.uuid4().hex}")
