"""Arrow's PyCapsule interface, for arrays and tables alike."""

from abc import ABC, abstractmethod

from vyre import _native
from vyre._device import Device


class ArrowExport(ABC):
    """A requested schema is a wish, which the interface lets a producer pass over."""

    __slots__ = ("_device",)
    _device: Device

    @property
    def device(self) -> Device:
        """Where its memory is."""
        return self._device

    @abstractmethod
    def _arrow_node(self, name: str, on_host: bool) -> _native.ArrowNode: ...

    def __arrow_c_schema__(self) -> object:
        return self._arrow_node("", False).schema()

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        """On the host, so from a GPU it is a copy."""
        node = self._arrow_node("", True)
        return node.schema(), node.array()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The same as a stream of one."""
        return self._arrow_node("", True).stream()

    def __arrow_c_device_array__(
        self, requested_schema: object = None, **options: object
    ) -> tuple[object, object]:
        """In place, and complete for every stream."""
        if unknown := [name for name, value in options.items() if value is not None]:
            raise NotImplementedError(f"unsupported keyword arguments: {unknown}")
        node = self._arrow_node("", False)
        return node.schema(), node.device_array(self._device._gpu)
