import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
if SHARED.is_dir():
    os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(SHARED / "vocab" / "tiktoken"))

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.register_profile("deep", settings.get_profile("quick"), max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def missing(reason):
    """Skip for want of something outside the project, except in CI, which must have it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        missing("needs the reference data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def flores(shared):
    """Each FLORES-200 code with its dev and devtest sentences."""
    parts = {}
    with tarfile.open(shared / "flores" / "flores200_dataset.tar.gz", "r|gz") as archive:
        for member in archive:
            path = Path(member.name)
            if path.suffix in (".dev", ".devtest"):
                lines = archive.extractfile(member).read().decode().removesuffix("\n").split("\n")
                parts[path.stem, path.suffix] = lines
    return {code: parts[code, ".dev"] + parts[code, ".devtest"] for code, _ in sorted(parts)}


def put_in_hub_cache(cache, repo, files):
    """Lay `files` (name to path) out as the Hugging Face cache does."""
    folder, revision = cache / f"models--{repo.replace('/', '--')}", "0" * 40
    (folder / "refs").mkdir(parents=True)
    (folder / "refs" / "main").write_text(revision)
    (folder / "snapshots" / revision).mkdir(parents=True)
    for name, path in files.items():
        (folder / "snapshots" / revision / name).symlink_to(path)


@pytest.fixture(scope="session")
def voyage_cache(shared, tmp_path_factory):
    """A Hugging Face cache that adds the stand-in for Voyage's repos to the usual one."""
    from huggingface_hub import constants

    from tokenprism.tokenizers.catalog import CATALOG

    cache = tmp_path_factory.mktemp("hub")
    usual = Path(constants.HF_HUB_CACHE)
    for entry in CATALOG.values():
        folder = f"models--{entry.location.replace('/', '--')}"
        if entry.location.startswith("voyageai/"):
            stand_in = shared / "vocab" / "voyage-stand-in.json"
            put_in_hub_cache(cache, entry.location, {"tokenizer.json": stand_in})
        elif (usual / folder).is_dir():
            (cache / folder).symlink_to(usual / folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "HF_HUB_CACHE", str(cache))
        patch.setenv("HF_HUB_CACHE", str(cache))
        yield cache
