"""Short digests. Courses store them, so the recipe must never change."""

import hashlib


def short_digest(content: str | bytes, length: int = 12) -> str:
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:length]
