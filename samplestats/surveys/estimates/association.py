"""The Rao-Scott test of independence in a weighted two-way table."""

import numpy as np

from samplestats.core.arrays import divide
from samplestats.core.columns import Codes, Floats
from samplestats.core.errors import InputError
from samplestats.surveys.design.codes import sums
from samplestats.surveys.design.domains import Domains
from samplestats.surveys.design.joint import Joint
from samplestats.surveys.design.matrices import scatter
from samplestats.surveys.design.replicates import Replicates
from samplestats.surveys.design.sample import Design
from samplestats.surveys.design.squares import jackknife_stretch

_MOST_CELLS = 1_500


def rao_scott(design: Design, groups: Domains, answers: Codes) -> dict[str, float | None]:
    """`answers` are the levels of the used rows. What the design cannot test is None."""
    from scipy.special import fdtrc

    seen = np.bincount(answers) > 0
    shape, n = (groups.size, int(seen.sum())), len(answers)
    _check_shape(*shape)
    cell, cells = groups.codes * shape[1] + (np.cumsum(seen) - 1)[answers], shape[0] * shape[1]
    weights = groups.pick(design.weights)
    weights = weights / weights.sum()
    p = sums(cell, weights, cells)
    expected = np.outer(p.reshape(shape).sum(axis=1), p.reshape(shape).sum(axis=0)).ravel()
    chi_square = float(n * ((p - expected) ** 2 / expected).sum())

    whole = Domains(groups.used, np.zeros(n, dtype=np.intp), 1, {})
    joint = Joint(design, whole, scatter(weights, np.arange(n), cell, (n, cells)))
    untested = dict.fromkeys(["statistic", "df", "df_denominator", "p_value"]) | {"chi_square": chi_square}
    if joint.df == 0:
        return untested
    effects = n * _design_effects(p, _covariance(joint, weights, cell, p), shape)
    if (trace := float(np.trace(effects))) < 1e-10:
        return untested
    df = trace**2 / float((effects * effects.T).sum())
    return {
        "chi_square": chi_square,
        "statistic": chi_square / trace,
        "df": df,
        "df_denominator": df * joint.df,
        "p_value": fdtrc(df, df * joint.df, chi_square / trace),
    }


def _check_shape(groups: int, answers: int) -> None:
    for parameter, count in (("column", answers), ("by", groups)):
        if count < 2:
            raise InputError(parameter, "has only one level among the rows with both answers. A test needs two.")
    if groups * answers > _MOST_CELLS:
        raise InputError(
            "by", f"gives {groups * answers:,} cells, and the limit is {_MOST_CELLS:,}. Merge some levels."
        )


def _covariance(joint: Joint, weights: Floats, cell: Codes, p: Floats) -> Floats:
    """Of the cells' totals. Only its projection onto shares, which `_design_effects` takes, has meaning."""
    design, stage = joint.design, joint.design.stages[0]
    if not design.jackknife:
        return joint.linearized()
    cluster = joint.domain.pick(stage.cluster)
    if design.calibration:
        replicates = Replicates(design)
        replicates.require_room(len(p))
        totals = replicates.totals(weights, cluster, joint.domain.pick(design.calibration.cell), cell, len(p))
        return joint.replicated(totals * jackknife_stretch(totals.sum(axis=1))[:, None])
    shares, sampled = sums(cluster, weights, len(stage.stratum)), stage.sampled[stage.stratum]
    surplus = sampled * shares - np.bincount(stage.stratum, shares)[stage.stratum]
    return joint.linearized(jackknife_stretch(1 - divide(surplus, sampled - 1, 0)))


def _design_effects(p: Floats, covariance: Floats, shape: tuple[int, int]) -> Floats:
    """The generalised design effects of the interaction contrasts, over n."""
    to_shares = np.eye(len(p)) - p[:, None]
    contrasts = np.kron(*((np.eye(size) - 1 / size)[:, 1:] for size in shape))
    scaled = contrasts * divide(1.0, p, 0)[:, None]
    projected = to_shares.T @ scaled
    inverse = np.linalg.pinv(contrasts.T @ scaled, rcond=1e-13, hermitian=True)
    effects: Floats = inverse @ (projected.T @ covariance @ projected)
    return effects
