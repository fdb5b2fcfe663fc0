"""What a report is asked to do, and the defaults for the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pcafa.files.options import Options, Purpose
from pcafa.methods.extraction import EXTRACTIONS
from pcafa.samples.estimators import ESTIMATORS

PCA = "pca"


@dataclass(frozen=True)
class Settings:
    """What to do with the table. None means the default for the other settings."""

    k: int | str | None = None
    method: str = PCA
    rotation: str | None = None
    correlation: str = "pearson"
    missing: str | None = None
    log: Sequence[str] = ()
    log1p: bool = False
    group: str | None = None
    groups: Path | None = None
    n: int | None = None
    weights: str | None = None
    unscaled: bool = False
    model: Path | None = None
    estimator: str | None = None
    orthogonal: bool = False
    std_lv: bool = False
    means: bool = False
    keep: Sequence[str] = ()
    reading: Options = field(default_factory=Options)
    typed: Mapping[str, object] = field(default_factory=dict)  # the options that the user gave

    @property
    def purpose(self) -> Purpose:
        """The groups of a second file, or of a transposed one, are no column of this."""
        group = None if self.groups or self.reading.transpose else self.group
        has_model = self.model is not None
        missing = self.with_defaults(is_wide=False, avoids_matrix=False).missing
        needs_em = missing == "em" and not has_model and not self.reading.transpose
        return Purpose(group, self.weights, self.log, self.correlation, has_model, needs_em)

    @property
    def fits_a_model(self) -> bool:
        """Whether the factors are common factors, and not components."""
        return self.method != PCA and EXTRACTIONS[self.method].is_model

    @property
    def of_the_model(self) -> dict[str, Any]:
        """The keywords of `cfa`."""
        flags = {name: True for name in ("orthogonal", "std_lv") if getattr(self, name)}
        return {"estimator": self.estimator, "missing": self.missing, **flags}

    def with_defaults(self, *, is_wide: bool, avoids_matrix: bool) -> "Settings":
        of_components = "none" if avoids_matrix or self.reading.transpose else "varimax"
        rotation = self.rotation or (of_components if self.method == PCA else "oblimin")
        missing = ESTIMATORS[self.correlation].missing[0]
        if missing == "em" and (is_wide or self.weights):  # EM takes neither
            missing = "pairwise"
        rule = "consensus" if self.fits_a_model else "parallel_analysis"
        k = rule if self.k is None else self.k
        return replace(self, k=k, rotation=rotation, missing=self.missing or missing)
