"""The intercept of a least-squares fit, with its CR2 standard error."""

import numpy as np

from ablate.stats.intervals import ROUNDING, UNSEEN_SPREAD, Codes, Fit, Floats, satterthwaite

_SINGULAR = 1e-9


def covariate_basis(covariates: Floats) -> Floats:
    """Orthonormal columns that span the covariates, however collinear those are."""
    lengths = np.linalg.norm(covariates, axis=0)
    scaled = covariates[:, lengths > 0] / lengths[lengths > 0]
    basis, strengths, _ = np.linalg.svd(scaled, full_matrices=False)
    return basis[:, strengths > _SINGULAR]


def fit_intercept(values: Floats, covariates: Floats, clusters: Codes) -> Fit:
    """NaN where the covariates can stand in for the intercept. No interval where it rests on one cluster."""
    basis = covariate_basis(covariates)
    constant = 1 - basis @ basis.sum(axis=0)  # the part of the intercept's column that is its own
    if constant @ constant <= _SINGULAR * len(values):
        return Fit(np.nan)
    weights = constant / (constant @ constant)
    basis = np.column_stack([basis, constant / np.linalg.norm(constant)])
    value = float(weights @ values)

    cluster = np.unique(clusters, return_inverse=True)[1]
    adjusted = _adjusted(weights, basis, cluster)
    if adjusted is None:
        return Fit(value)
    residuals = values - basis @ (basis.T @ values)
    se = float(np.linalg.norm(np.bincount(cluster, adjusted * residuals)))
    floor = UNSEEN_SPREAD * float(np.abs(weights).max())
    flat = bool(np.abs(residuals).max() <= ROUNDING or se < ROUNDING * floor)
    shared = np.column_stack([np.bincount(cluster, adjusted * column) for column in basis.T])
    squares = float(np.sum((shared.T @ shared) ** 2))
    df = satterthwaite(np.bincount(cluster, adjusted**2), (shared**2).sum(axis=1), squares)
    return Fit(value, floor if flat else se, df, flat)


def _adjusted(weights: Floats, basis: Floats, cluster: Codes) -> Floats | None:
    """Each cluster's weights times (I - H)^(-1/2), with clusters of one size in one batch."""
    adjusted = weights.copy()
    in_order = np.argsort(cluster, kind="stable")
    sizes = np.bincount(cluster)[cluster[in_order]]
    for size in np.unique(sizes):
        members = in_order[sizes == size].reshape(-1, size)
        directions, strengths, _ = np.linalg.svd(basis[members], full_matrices=False)
        along = np.einsum("gik,gi->gk", directions, weights[members])
        free = 1 - strengths**2
        fitted_exactly = free < _SINGULAR
        if (np.abs(along[fitted_exactly]) > ROUNDING * np.linalg.norm(weights)).any():
            return None
        stretch = np.where(fitted_exactly, 1, free) ** -0.5 - 1
        adjusted[members] += np.einsum("gik,gk->gi", directions, stretch * along)
    return adjusted
