import numpy as np
import pytest
from scipy import optimize, stats

from sqlrec.estimators.priors import fit_beta, fit_beta_binomial
from tests import reference
from tests.helpers import frame, frame_of, parameters, random_matrix, rows


def histogram(overlap, concordant):
    cells, pairs = np.unique([overlap, concordant], axis=1, return_counts=True)
    return (*cells.astype(float), pairs.astype(float))


def planted(alpha, beta, least, most):
    draw = np.random.default_rng(0)
    overlap = draw.integers(least, most, 40_000)
    return overlap, draw.binomial(overlap, draw.beta(alpha, beta, len(overlap)))


@pytest.mark.parametrize("shape", [(8, 13), (0.8, 2), (40, 25)])
def test_both_fits_recover_a_planted_prior(shape):
    assert list(fit_beta(*histogram(*planted(*shape, 20_000, 20_010))).values.values()) == pytest.approx(
        shape, rel=0.03
    )
    assert list(fit_beta_binomial(*histogram(*planted(*shape, 1, 200))).values.values()) == pytest.approx(
        shape, rel=0.03
    )


def test_beta_binomial_agrees_with_scipy():
    overlap, concordant, pairs = histogram(*planted(3, 5, 1, 30))
    best = optimize.minimize(
        lambda shape: -stats.betabinom.logpmf(concordant, overlap, *shape) @ pairs,
        [1, 1],
        method="Nelder-Mead",
        options={"xatol": 1e-7},
    )
    assert list(fit_beta_binomial(overlap, concordant, pairs).values.values()) == pytest.approx(
        best.x, rel=1e-5
    )


def test_the_fitted_prior_is_scipys_on_the_pairs_past_the_threshold(rec):
    matrix = random_matrix(1, users=30, items=20)
    rec.load(frame_of(matrix))
    rec.fit("ebcr", prior_overlap=4)
    overlap, concordant = (counts[np.triu_indices(30, 1)] for counts in reference.concordance(matrix))
    ratios = (concordant[overlap > 4] / overlap[overlap > 4]).clip(0.001, 0.999)
    fitted = parameters(rec)
    assert (fitted["alpha"], fitted["beta"]) == pytest.approx(
        stats.beta.fit(ratios, floc=0, fscale=1)[:2], rel=1e-6
    )
    history = rows(rec, "select value from rec.fit_history where name = 'alpha' order by iteration")
    assert len(history) > 2 and history[-1].value == fitted["alpha"]


def test_few_large_overlaps_fall_back_to_the_beta_binomial(rec, capsys):
    rec.load(frame_of(random_matrix(1, users=30, items=20)))
    fallen_back = rec.fit("ebcr")[0].alpha
    assert "beta-binomial" in capsys.readouterr().err
    assert fallen_back == rec.fit("ebcr", prior="beta-binomial")[0].alpha != 1


def test_no_finite_optimum_gives_the_flat_prior(rec, capsys):
    rec.load(frame(*((user, item, item) for user in "abcd" for item in (1, 3, 5))))
    fitted = rec.fit("ebcr")[0]
    assert (fitted.alpha, fitted.beta, fitted.converged) == (1, 1, False)
    assert "no finite optimum" in capsys.readouterr().err
