"""What the reader has to say about a file."""

from dataclasses import dataclass, field


@dataclass
class Remarks:
    """Whole sentences. Each step of the reading adds its own."""

    notes: list[str] = field(default_factory=list)  # how the file was read
    warnings: list[str] = field(default_factory=list)  # what was assumed, and may be wrong
