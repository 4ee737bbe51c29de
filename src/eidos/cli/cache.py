"""`cache info` and `cache clear`."""

from cyclopts import App

from eidos.cli.inputs import AsJson
from eidos.cli.output import print_result
from eidos.enrichment.cache import DiskCache
from eidos.folders import cache_folder

cache = App(name="cache", help="Look at or empty the cache of models' rewrites.")


@cache.command
def info(*, as_json: AsJson = False) -> None:
    """Say where the cache is and how much it holds. EIDOS_CACHE_DIR moves it.

    Example: `eidos cache info --json`
    """
    held = DiskCache(cache_folder()).info()
    print_result(held, (f"{key}: {value}" for key, value in held.items()), as_json)


@cache.command
def clear(*, as_json: AsJson = False) -> None:
    """Delete every cached rewrite and verdict, and what `check` keeps.

    Example: `eidos cache clear`
    """
    removed = DiskCache(cache_folder()).clear()
    for kept in cache_folder().glob("checks/*.bin"):
        kept.unlink(missing_ok=True)
        removed += 1
    print_result({"removed": removed}, [f"Entries removed: {removed:,}"], as_json)
