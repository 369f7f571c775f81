"""Where the trained models are, and a checksum that changes when any reading could."""

import hashlib
import os
from pathlib import Path

FOLDER_VARIABLE = "TIPPEE_MODELS"
_PACKAGE = Path(__file__).parent
SHIPPED_MODELS = _PACKAGE / "models"


def models_folder() -> Path:
    """The folder that `TIPPEE_MODELS` names, else the shipped one."""
    return Path(os.environ.get(FOLDER_VARIABLE) or SHIPPED_MODELS)


def model_version() -> str:
    """A checksum of the models and of the code that applies them."""
    models = [path for path in models_folder().glob("*") if path.suffix in (".npz", ".json")]
    checksum = hashlib.sha256()
    for path in (*sorted(models), *sorted(_PACKAGE.rglob("*.py"))):
        checksum.update(path.read_bytes())
    return checksum.hexdigest()[:16]
