"""Where Eidos keeps what belongs to the user, and to no project."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Give `EIDOS_CACHE_DIR`, or the user's cache folder."""
    if folder := os.environ.get("EIDOS_CACHE_DIR"):
        return Path(folder).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("eidos", appauthor=False)
