"""A logistic model with crossed random intercepts, fitted by GPBoost with the Laplace approximation."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special
from scipy.sparse.linalg import splu

from ablate.analyses.extra import require
from ablate.stats.intervals import Codes, Fit, Floats


@dataclass(frozen=True)
class MixedFit:
    log_odds: Floats
    """One for each condition."""
    covariance: Floats
    random_sd: dict[str, float]

    def contrast(self, weights: Mapping[int, float], df: int) -> Fit:
        """A weighted sum of conditions' log odds, for a t-test with `df` degrees of freedom."""
        vector = np.bincount(list(weights), list(weights.values()), len(self.log_odds))
        return Fit(float(vector @ self.log_odds), float(np.sqrt(vector @ self.covariance @ vector)), df)


def fit_mixed(shares: Floats, trials: Floats, conditions: Codes, factors: Mapping[str, Codes]) -> MixedFit:
    """A row is a share of `trials`. Each condition has a fixed effect. Codes run from 0."""
    gpboost = require("gpboost")
    gpboost.register_logger(logging.getLogger(__name__))  # it prints otherwise
    # GPBoost centres the covariates, so without a column of ones its coefficients are wrong.
    coding = np.eye(conditions.max() + 1)
    coding[:, 0] = 1
    model = gpboost.GPModel(
        group_data=np.column_stack(list(factors.values())),
        likelihood="binomial_logit",
        weights=trials,
        matrix_inversion_method="cholesky",
    )
    model.fit(y=shares, X=coding[conditions], params={"delta_rel_conv": 1e-7})
    log_odds = coding @ np.ravel(model.get_coef(format_pandas=False))
    variances = np.ravel(model.get_cov_pars(format_pandas=False))
    spreads = dict(zip(factors, np.sqrt(variances).tolist(), strict=True))
    intercepts = model.predict_training_data_random_effects().to_numpy().sum(axis=1)
    fitted = special.expit(log_odds[conditions] + intercepts)

    # GPBoost gives no covariances, which contrasts need: they follow from the curvature at its solution.
    root = np.sqrt(trials * fitted * (1 - fitted))
    fixed = _indicators(conditions, root)
    random = sparse.hstack([_indicators(codes, root * spreads[name]) for name, codes in factors.items()])
    crossed = (random.T @ fixed).toarray()
    curvature = sparse.csc_array(random.T @ random + sparse.eye_array(random.shape[1]))
    explained = crossed.T @ splu(curvature, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0).solve(crossed)
    covariance = np.linalg.inv((fixed.T @ fixed).toarray() - explained)
    return MixedFit(log_odds, covariance, spreads)


def _indicators(codes: Codes, values: Floats) -> sparse.csr_array:
    return sparse.csr_array((values, (np.arange(len(codes)), codes)))
