"""The files of a local model, from a folder or from the Hugging Face hub."""

import json
from collections.abc import Callable
from pathlib import Path

from eidos.errors import EidosError
from eidos.extras import needs_extra


def model_file(model: str, name: str) -> Path:
    """One file of a model. A hub model's is downloaded once, with a progress bar."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        if not (folder / name).is_file():
            raise EidosError(f"The model folder {folder} has no {name}. Copy it from the model.")
        return folder / name
    with needs_extra("semantic", "A local model"):
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        # Asking the hub first would make every start wait for the network.
        cached = try_to_load_from_cache(model, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, name))
    except Exception as error:  # The hub's client raises its own, HTTP and OS errors alike.
        raise EidosError(
            f"{name} of the model {model!r} cannot be had ({type(error).__name__}). Check the name "
            "and the network, or give the path of a folder that holds the model."
        ) from None


def encoder(path: Path) -> Callable[..., list[int]]:
    """A tokenizer, as a function from one text or a pair to all of its tokens."""
    from tokenizers import Tokenizer

    uncut = json.loads(path.read_bytes()) | {"truncation": None, "padding": None}
    tokenizer = Tokenizer.from_str(json.dumps(uncut))
    if not hasattr(tokenizer, "compile"):  # Before tokenizers 1.0.
        return lambda *texts: list(tokenizer.encode(*texts).ids)
    compiled = tokenizer.compile()
    return lambda *texts: list(compiled.encode(texts if texts[1:] else texts[0]).ids)
