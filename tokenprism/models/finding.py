"""From any spelling of a name to its model. No other code matches on a model's name."""

from dataclasses import replace
from pathlib import Path

from tokenprism.errors import UnknownNameError
from tokenprism.models import spellings
from tokenprism.models.framings import TEMPLATE
from tokenprism.models.model import Model
from tokenprism.models.prices import ListPrice, OwnPrice
from tokenprism.models.table import MODELS, NOT_BY_THE_TOKEN
from tokenprism.tokenizers.catalog import CATALOG, Entry

_LONGEST_NAME = 300
_FILE_ENDINGS = (".json", ".model", ".tiktoken", ".gguf", ".txt")


def _index() -> dict[str, Model]:
    by_key = {
        spellings.key(spelling.rpartition("/")[2]): model
        for model in MODELS.values()
        for spelling in (model.name, *model.aliases)
    }
    # A preview is also found by the name that it will have, unless another row has that.
    short = {next(reversed([*spellings.releases(key)])): model for key, model in by_key.items()}
    return short | by_key


_BY_KEY = _index()
_BY_REPO = {
    model.tokenizer.location.lower(): model
    for model in MODELS.values()
    if model.tokenizer.source == "Hugging Face"
    and model.tokenizer.name == model.name
    # Its repo has the name of a row, gpt-oss-20b, and one model gives one count.
    and model.name != "gpt-oss"
}
_REFUSED = {spellings.key(name): why for name, why in NOT_BY_THE_TOKEN.items()}


def find_model(name: str | Model, *, files: bool = False) -> Model:
    """The model, encoding or hub repo of this name, as any host spells it, in any letter case.

    A path counts only if `files` is true.

    >>> find_model("us.anthropic.claude-sonnet-4-5-20250929-v1:0").title
    'Claude Sonnet 4.5'
    >>> find_model("azure/GPT-4o").tokenizer.name
    'o200k_base'
    """
    if isinstance(name, Model):
        return name
    name = name.strip()
    if name in MODELS:
        return MODELS[name]
    known = _in_table(name) if len(name) <= _LONGEST_NAME else None
    # "models/gemma-3-4b-it" is as likely a folder as a name, and the folder is what was meant.
    if files and (known is None or "/" in name) and (path := _existing(name)):
        entry = Entry(name, "file", str(path.resolve()))
        return Model(name, path.name or name, entry, framing=TEMPLATE if path.is_dir() else None)
    is_path = name.lower().endswith(_FILE_ENDINGS)
    repo = None if is_path else spellings.hub_repo(name)
    if known:
        return _with_own_repo(known, repo) if repo else known
    if repo:
        entry = Entry(repo, "Hugging Face", repo)
        return Model(repo, repo.partition("/")[2], entry, kind="chat", framing=TEMPLATE)
    if files and is_path:
        raise UnknownNameError(f"There is no file {name[:_LONGEST_NAME]}.")
    raise UnknownNameError(_unknown(name[:100]))


def api_name(name: str) -> str:
    """What the maker's own API calls this model. A release's date and a fine-tune are kept.

    >>> api_name("claude-opus-4-5@20251101"), api_name("anthropic/claude-sonnet-4.5")
    ('claude-opus-4-5-20251101', 'claude-sonnet-4-5')
    """
    model = find_model(name)
    bare = (spellings.unwrapped(name.strip()) or "").replace("@", "-")
    is_own_spelling = bare.startswith((model.name, *model.aliases))
    return bare if is_own_spelling and not spellings.fine_tuned_base(bare) else model.name


def billed_as(name: str, model: Model) -> list[ListPrice | OwnPrice | None]:
    """Where to look, in turn, for the price of a call that was made under this very name."""
    own = model.priced_as
    if host := spellings.host_with_own_prices(name):
        return [ListPrice(host, name.removeprefix("bedrock/").removeprefix("openrouter/")), own]
    return [ListPrice(own.provider, name), own] if isinstance(own, ListPrice) else [own]


def _in_table(name: str) -> Model | None:
    bare = spellings.unwrapped(name)
    if bare is None or name.lower() in _BY_REPO:
        return _BY_REPO.get(name.lower())
    if base := spellings.fine_tuned_base(bare):
        model = _by_key(spellings.key(base))
        return _fine_tune(model, name.rpartition("/")[2], base) if model else None
    plain = spellings.key(bare)
    for release in spellings.releases(plain):
        if release in _REFUSED and not spellings.hub_repo(name):
            raise UnknownNameError(f"{name} has no text tokens to count: {_REFUSED[release]}.")
    return _by_key(plain)


def _by_key(plain: str) -> Model | None:
    for release in spellings.releases(plain):
        if release in _BY_KEY:
            return _BY_KEY[release]
    for tried, each in enumerate(spellings.families(release)):
        model = _BY_KEY.get(each)
        # A row for one size has that size's price, and does not stand for another.
        if model and model.open_weights and not (tried and spellings.has_size(model.name)):
            return model
    return None


def _with_own_repo(model: Model, repo: str) -> Model:
    """A repo that is named is read itself, where its row would only lend a relative's files."""
    lends = model.estimate or model.tokenizer.name not in CATALOG
    is_other = repo.lower() != model.tokenizer.location.lower()
    if not (model.open_weights and lends and is_other and spellings.is_spelt_as_on_the_hub(repo)):
        return model
    entry = Entry(repo, "Hugging Face", repo)
    title = repo.partition("/")[2]
    return replace(model, name=repo, title=title, tokenizer=entry, estimate=None, framing=TEMPLATE)


def _fine_tune(base: Model, name: str, base_name: str) -> Model:
    """It counts as its base does, at a price of its own."""
    listing = ListPrice("openai", f"ft:{base_name}") if base.maker == "OpenAI" else None
    title = f"{base.title} (fine-tuned)"
    return replace(base, name=name, title=title, priced_as=listing, current=False, aliases=())


def _existing(name: str) -> Path | None:
    try:
        path = Path(name).expanduser()
        return path if name and path.exists() else None
    except (OSError, RuntimeError, ValueError):
        return None


def _unknown(name: str) -> str:
    from difflib import get_close_matches

    plain = spellings.key(spellings.unwrapped(name) or name.rpartition("/")[2])
    within = sorted((key for key in _BY_KEY if f"-{key}-" in f"-{plain}-"), key=len)
    around = [key for key in _BY_KEY if f"-{plain}-" in f"-{key}-"]
    close = get_close_matches(plain, _BY_KEY, n=6, cutoff=0.55)
    # A name with a word added, as in gpt-4o-prod, or with words left out, as in opus.
    keys = [*(key for key in within[-1:] if "-" in key), *around[:2], *close]
    near = [*dict.fromkeys(_BY_KEY[key].name for key in keys)][:3]
    hint = f"Did you mean {', '.join(near)}?" if near else "`tokenprism models` lists them."
    if name.lower().startswith("azure"):
        hint += " For an Azure deployment, give the name of the model that it serves."
    return f"Unknown tokenizer or model “{name}”. {hint}"
