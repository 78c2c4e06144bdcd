"""Where tablext keeps things for its user."""

from pathlib import Path


def data_folder() -> Path:
    import platformdirs

    return platformdirs.user_data_path("tablext")
