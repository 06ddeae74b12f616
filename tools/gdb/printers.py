"""gdb printers for half, bfloat16_t, LocalTensor and GlobalTensor. Load them with `gdb -x printers.py`."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Iterator

import gdb

# In the order of ascsim::Space.
SPACES = (
    "GM",
    "UB",
    "L1",
    "L0A",
    "L0B",
    "L0C",
    "the bias table",
    "the Fixpipe buffer",
    "a result register",
    "scratch",
)
UNSIZED = 2**64 - 1
SHOWN_IF_UNSIZED = 8


def decode(bits: int, is_half: bool) -> float:
    packed = (
        struct.unpack("<e", struct.pack("<H", bits)) if is_half else struct.unpack("<f", struct.pack("<I", bits << 16))
    )
    return float(packed[0])


def shortest(bits: int, is_half: bool) -> str:
    """The fewest digits that are nearer to this value than to its neighbours."""
    value = decode(bits, is_half)
    if not math.isfinite(value) or value == 0:
        return f"{value:g}"
    margin = min(abs(decode(bits + step, is_half) - value) for step in (-1, 1)) / 2
    whole_digits = len(str(int(abs(value)))) if abs(value) < 1e6 else 1
    texts = (f"{value:.{digits}g}" for digits in range(whole_digits, 18))
    return next(text for text in texts if abs(float(text) - value) < margin)


class ShortFloatPrinter:
    def __init__(self, value: gdb.Value, is_half: bool) -> None:
        self.bits = int(value["bits_"])
        self.is_half = is_half

    def to_string(self) -> str:
        return f"{shortest(self.bits, self.is_half)} (0x{self.bits:04X})"


class TensorPrinter:
    """A heading, and then as many elements as `set print elements` allows."""

    def __init__(self, value: gdb.Value, is_local: bool) -> None:
        self.element = value.type.strip_typedefs().template_argument(0).strip_typedefs()
        if (self.element.name or "").startswith("AscendC::TensorTrait<"):
            self.element = self.element.template_argument(0).strip_typedefs()
        self.is_int4 = (self.element.name or "").endswith("Int4")
        name = {
            "ascsim::ShortFloat<5>": "half",
            "ascsim::ShortFloat<8>": "bfloat16_t",
        }.get(str(self.element))
        name = "int4b_t" if self.is_int4 else name or str(self.element)
        if is_local:
            view = value["address_"]
            self.address = int(view["address"])
            length = int(view["dataLen"])
            self.count = length * 2 if self.is_int4 else length // self.element.sizeof
            space = int(view["space"])
            memory = SPACES[space] if space < len(SPACES) else "no memory"
            self.heading = f"LocalTensor<{name}>"
            place = f"of {self.count} at {memory}+{self.address % 2**32}"
        else:
            self.address = int(value["address_"])
            count = int(value["count_"])
            self.count = SHOWN_IF_UNSIZED if count == UNSIZED else count
            self.heading = f"GlobalTensor<{name}>"
            place = f"of {'unknown size' if count == UNSIZED else count} at {self.address:#x}"
        self.heading += " " + (place if self.address else "with no memory")

    def to_string(self) -> str:
        return self.heading

    def display_hint(self) -> str:
        return "array"

    def children(self) -> Iterator[tuple[str, gdb.Value | int]]:
        is_byte = self.is_int4 or (self.element.sizeof == 1 and self.element.code == gdb.TYPE_CODE_INT)
        first = gdb.Value(self.address).cast((gdb.lookup_type("char") if self.is_int4 else self.element).pointer())
        for index in range(self.count if self.address else 0):
            try:
                element = first[index // 2 if self.is_int4 else index]
                element.fetch_lazy()
            except gdb.MemoryError:
                return
            if self.is_int4:
                yield f"[{index}]", ((int(element) >> index % 2 * 4 & 15) ^ 8) - 8
            else:
                yield (
                    f"[{index}]",
                    int(element) if is_byte else element,
                )  # Not as characters.


def find_printer(value: gdb.Value) -> ShortFloatPrinter | TensorPrinter | None:
    if value.type.strip_typedefs().code == gdb.TYPE_CODE_REF:
        value = value.referenced_value()
    name = value.type.strip_typedefs().unqualified().tag or ""
    if match := re.fullmatch(r"ascsim::ShortFloat<([58])>", name):
        return ShortFloatPrinter(value, match[1] == "5")
    if match := re.fullmatch(r"AscendC::(Local|Global)Tensor<.*>", name):
        return TensorPrinter(value, match[1] == "Local")
    return None


gdb.pretty_printers.append(find_printer)
