"""How large an input may be. Each limit is far above real studies and is checked early."""

from omicdag.errors import InputError

MAX_FEATURES = 1_000_000
MAX_SAMPLES = 5_000_000
MAX_VALUES = 250_000_000
# A sparse matrix takes 8 bytes for each value that it stores, and 32-bit positions reach this far.
MAX_STORED_VALUES = 2_000_000_000
MAX_WORKBOOK_CELLS = 20_000_000
MAX_LEVELS = 1_000

# Sizes of a file after decompression.
MAX_BYTES = 4 * 2**30
MAX_WORKBOOK_BYTES = 2**30
MAX_LINE_BYTES = 32 * 2**20
MAX_LINES = 20_000_000  # A long table has one for each value.

# Sheets and lists are held as text, which costs several times more per cell than a number.
MAX_TEXT_CELLS = 10_000_000


def check(name: str, amount: int, limit: int, unit: str) -> None:
    """Refuse an input that has more than `limit` of something."""
    if amount > limit:
        raise InputError(
            f"{name} is over the limit of {limit:,} {unit}. "
            "Keep only the samples and features that you need."
        )


def check_shape(name: str, samples: int, features: int, stored: int | None = None) -> None:
    """`stored` is the number of values that a sparse matrix holds."""
    check(name, samples, MAX_SAMPLES, "samples")
    check(name, features, MAX_FEATURES, "features")
    if stored is None:
        check(name, samples * features, MAX_VALUES, "values")
    else:
        check(name, stored, MAX_STORED_VALUES, "stored values")
