"""TCGA barcodes, which name a patient, a sample or an aliquot according to their length."""

import re
from collections.abc import Mapping, Sequence

PATIENT, SAMPLE = 12, 15  # The lengths of TCGA-02-0001 and TCGA-02-0001-01.

# R turns the hyphens into points.
_BARCODE = re.compile(r"TCGA[-._]\w\w[-._]\w{4}([-._]\d\d([A-Z]([-._]\w+)*)?)?", re.IGNORECASE)
_FIRST_NORMAL = "10"  # Sample types 01 to 09 are tumours.


def level(ids: Sequence[str]) -> int | None:
    """PATIENT or SAMPLE, whichever most of these ids name; None if they are not barcodes."""
    ids = ids[:: len(ids) // 500 + 1]
    lengths = sorted(len(id_) for id_ in ids if _BARCODE.fullmatch(id_))
    if 2 * len(lengths) <= sum(map(bool, ids)):
        return None
    return min(lengths[len(lengths) // 2], SAMPLE)


def cut(id_: str, length: int) -> str:
    """A barcode's start in its standard spelling. Any other id stays as it is."""
    return re.sub("[._]", "-", id_.upper())[:length] if _BARCODE.fullmatch(id_) else id_


def sample_type(id_: str) -> str:
    """Two digits, such as 01 for a primary tumour and 11 for normal tissue; empty if unknown."""
    return id_[PATIENT + 1 : SAMPLE] if _BARCODE.fullmatch(id_) else ""


def is_normal(id_: str) -> bool:
    return sample_type(id_) >= _FIRST_NORMAL


def reconciled(tables: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Each table's ids, respelt so that one sample has one barcode in all of them.

    A patient's barcode stands for the first tumour sample. Of several aliquots of one sample,
    the first in alphabetical order stands for it, and the others stay samples of their own.
    """
    barcoded = {name: ids for name, ids in tables.items() if level(ids)}
    every = {id_ for ids in barcoded.values() for id_ in ids}
    samples = sorted({cut(id_, SAMPLE) for id_ in every if sample_type(id_)}, reverse=True)
    tumour_of = {sample[:PATIENT]: sample for sample in samples if not is_normal(sample)}
    result = {name: list(ids) for name, ids in tables.items()}
    if len({frozenset(ids) for ids in barcoded.values()}) < 2:
        return result
    for name, ids in barcoded.items():
        short = {id_: tumour_of.get(cut(id_, SAMPLE), cut(id_, SAMPLE)) for id_ in ids}
        first = {short[id_]: id_ for id_ in sorted(ids, reverse=True)}
        first |= {id_: id_ for id_ in ids if short[id_] == id_}
        result[name] = [short[id_] if first[short[id_]] == id_ else id_ for id_ in ids]
    return result
