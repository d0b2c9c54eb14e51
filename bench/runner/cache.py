"""The peers' figures from earlier runs, for quick loops of tuning."""

import hashlib
import json
from pathlib import Path
from typing import Optional

from .measure import Figures

VERSION = 3


class Cache:
    """Figures by everything that they depend on. Without a path, it starts empty."""

    def __init__(self, path: Optional[Path]) -> None:
        self.path = path
        self.entries: dict[str, Figures] = {}
        if path and path.exists():
            stored = json.loads(path.read_text())
            if stored["version"] == VERSION:
                self.entries = stored["entries"]

    @staticmethod
    def key(*parts: object) -> str:
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def store(self, key: str, figures: Figures) -> None:
        self.entries[key] = figures
        if self.path:
            draft = self.path.with_suffix(".draft")
            draft.write_text(json.dumps({"version": VERSION, "entries": self.entries}))
            draft.replace(self.path)
