"""What exp4 can run on."""

from dataclasses import dataclass

from ._library import offer_nvidia_packages
from ._tasks import ask


@dataclass(frozen=True)
class Device:
    name: str
    """A value for a Solver's device."""
    description: str
    unusable: str | None
    """Why it cannot be used, or None if it can."""


def devices() -> list[Device]:
    """Lists the CPU and every GPU. Where no GPU can be found, one named "gpu" says why."""
    offer_nvidia_packages()
    reply = ask("devices")
    rows = zip(reply.texts("name"), reply.texts("description"), reply.texts("unusable"), strict=True)
    return [Device(name, description, unusable or None) for name, description, unusable in rows]
