"""Which language tags count, and which is the best, for `--language`."""

from functools import lru_cache

_ALL_LANGUAGES = "mul"  # Wikidata's tag for a name that is the same everywhere


@lru_cache(maxsize=1024)
def language_rank(tag: str, wanted: str) -> int | None:
    """0 for the wanted tag itself, more for one that will do, and None for another language. A blank is no tag."""
    tag, wanted = tag.lower(), wanted.lower().replace("_", "-")
    language = wanted.partition("-")[0]
    in_order = (tag == wanted, tag == language, tag == "", tag == _ALL_LANGUAGES, tag.startswith(f"{language}-"))
    return in_order.index(True) if any(in_order) else None
