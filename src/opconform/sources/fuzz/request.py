"""What `opconform fuzz` was asked for, as a run's first line stores it."""

from pydantic import BaseModel, ConfigDict


class FuzzRequest(BaseModel):
    model_config = ConfigDict(frozen=True)

    edition: str
    """Of the generator. It is part of each id."""
    seed: int = 0
    ops: tuple[str, ...] = ()
    opset: int | None = None
    graphs: int | None = None
    """How many all shards make together. None for a run that lasts for some `minutes`."""
    minutes: float | None = None
