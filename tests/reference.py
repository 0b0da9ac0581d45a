"""The methods stated again on dense matrices, one pair at a time. NaN is an unrated cell."""

import itertools

import numpy as np


def nearest(similarity, candidates, keep):
    return sorted(candidates, key=lambda other: (-round(similarity[other], 12), other))[:keep]


def clipped(predicted, ratings):
    return np.clip(predicted, np.nanmin(ratings), np.nanmax(ratings))


def baseline(ratings, user_reg=15, item_reg=10):
    mean, rated = np.nanmean(ratings), ~np.isnan(ratings)
    user_bias = np.zeros((len(ratings), 1))
    for _ in range(10):
        item_bias = np.nansum(ratings - mean - user_bias, 0) / (item_reg + rated.sum(0))
        user_bias = (np.nansum(ratings - mean - item_bias, 1) / (user_reg + rated.sum(1)))[:, None]
    return mean + user_bias + item_bias


def deviations(ratings):
    deviation = np.nanstd(ratings, 1, keepdims=True)
    return np.where(deviation > 1e-9, deviation, np.nanstd(ratings))


def tastes(ratings, neutral=0.5):
    z = ((ratings - np.nanmean(ratings, 1, keepdims=True)) / deviations(ratings)).round(9)
    return np.sign(z) * (np.abs(z) > neutral)


def concordance(ratings, neutral=0.5):
    taste, rated = tastes(ratings, neutral), 1 * ~np.isnan(ratings)
    return rated @ rated.T, (taste[:, None] == taste[None]).sum(2)


def co_rated_similarity(x, y, name):
    if name == "msd":
        return 1 / (1 + np.mean((x - y) ** 2))
    if name != "cosine":
        x, y = x - x.mean(), y - y.mean()
    if min(np.abs(x).max(), np.abs(y).max()) < 1e-9:
        return 0
    cosine = x @ y / np.sqrt((x @ x) * (y @ y))
    return (cosine + 1) / 2 if name == "norm-pearson" else cosine


def knn(
    ratings, orientation="user", normalise="zscore", similarity="cosine", adjust="none", k=40, neutral=0.5,
    threshold=50, shrinkage=100, pseudocount=1, alpha=1, beta=1,
):  # fmt: skip
    turn = np.transpose if orientation == "item" else np.asarray
    fallback, ratings = turn(baseline(ratings)), turn(ratings)
    means = np.nanmean(ratings, 1, keepdims=True)
    centre = {"none": 0, "mean": means, "zscore": means, "baseline": fallback}[normalise] + 0 * fallback
    spread = deviations(ratings) if normalise == "zscore" else np.ones_like(means)
    x, rated = (ratings - centre) / spread, ~np.isnan(ratings)

    n, c = concordance(ratings, neutral)
    weights = {
        "none": np.ones(n.shape),
        "significance": np.minimum(n, threshold) / threshold,
        "shrink": n / (n + shrinkage),
        "ratio": c / np.maximum(n, 1),
        "laplace": (c + pseudocount) / (n + 2 * pseudocount),
        "ebcr": (c + alpha) / (n + alpha + beta),
    }[adjust]
    for u, v in np.ndindex(n.shape):
        both = rated[u] & rated[v]
        weights[u, v] *= (
            co_rated_similarity(x[u, both], x[v, both], similarity) if u != v and both.any() else 0
        )

    predicted = fallback.copy()
    for u, i in np.ndindex(ratings.shape):
        pool = [v for v in nearest(weights[u], np.flatnonzero(rated[:, i]), k + 1) if v != u][:k]
        if pool := [v for v in pool if round(weights[u, v], 12) > 0]:
            predicted[u, i] = centre[u, i] + spread[u, 0] * np.average(x[pool, i], weights=weights[u, pool])
    return turn(clipped(predicted, ratings))


def cosines(vectors, damping=0):
    lengths = np.sqrt((vectors**2).sum(1) + damping)
    return vectors @ vectors.T / np.outer(lengths, lengths).clip(1e-300)


def neighbourhoods(ratings, neighbours, projection="cosine"):
    """For each row, the squared distance to each of its nearest others."""
    vectors, rated = np.nan_to_num(ratings), 1 * ~np.isnan(ratings)
    d2 = 2 - 2 * cosines(vectors) if projection == "cosine" else ((vectors[:, None] - vectors) ** 2).sum(2)
    overlapping = (rated @ rated.T > 0) & ~np.eye(len(ratings), dtype=bool)
    return [
        {other: max(d2[row, other], 0) for other in nearest(-d2[row], np.flatnonzero(others), neighbours)}
        for row, others in enumerate(overlapping)
    ]


def log_window(name, t2):
    if name == "gaussian":
        return -t2 / 2
    if t2 >= (5 if name == "epanechnikov" else 1) - 1e-11:
        return -np.inf
    shapes = {
        "epanechnikov": 1 - t2 / 5,
        "biweight": (1 - t2) ** 2,
        "triangular": 1 - t2**0.5,
        "rectangular": 1,
    }
    return np.log(shapes[name])


def mean_offsets(ratings):
    return np.nanmean(ratings, 1, keepdims=True) + np.nanmean(ratings, 0) - np.nanmean(ratings)


def relevance(
    ratings, method, user_bandwidth2, item_bandwidth2, neighbours=50, window="gaussian", projection="cosine",
    normalise="baseline",
):  # fmt: skip
    predicted = baseline(ratings, 5, 5)
    offset = {"none": 0 * predicted, "mean": mean_offsets(ratings), "baseline": predicted.copy()}[normalise]
    users, items = (
        neighbourhoods(ratings, neighbours, projection),
        neighbourhoods(ratings.T, neighbours, projection),
    )
    for u, i in np.ndindex(ratings.shape):
        near_users = {u: 0} | (users[u] if method != "item-relevance" else {})
        near_items = {i: 0} | (items[i] if method != "user-relevance" else {})
        pool = [
            (
                log_window(window, du / user_bandwidth2) + log_window(window, di / item_bandwidth2),
                ratings[v, j] - offset[v, j],
            )
            for (v, du), (j, di) in itertools.product(near_users.items(), near_items.items())
            if (v, j) != (u, i) and not np.isnan(ratings[v, j])
        ]
        if pool := [entry for entry in pool if np.isfinite(entry[0])]:
            log_weights, residuals = np.array(pool).T
            predicted[u, i] = offset[u, i] + np.average(
                residuals, weights=np.exp(log_weights - log_weights.max())
            )
    return clipped(predicted, ratings)


def levels_of(ratings):
    values = np.sort(ratings[~np.isnan(ratings)])
    if len(set(values)) <= 20:
        return ratings
    return np.where(np.isnan(ratings), np.nan, 5 * np.searchsorted(values, ratings) // len(values))


def em(ratings, neighbours, projection="cosine", user_bandwidth2=None):
    users, items = (
        neighbourhoods(ratings, neighbours, projection),
        neighbourhoods(ratings.T, neighbours, projection),
    )
    levels = levels_of(ratings)
    pools = [
        np.array(
            [
                (du, di)
                for v, du in users[u].items()
                for j, di in items[i].items()
                if levels[v, j] == levels[u, i]
            ]
        )
        for u, i in zip(*np.nonzero(~np.isnan(ratings)), strict=True)
    ]
    h2 = np.array([user_bandwidth2 or 1.0, 1.0])
    for _ in range(50):
        expected = []
        for pool in filter(len, pools):
            cost = pool @ (0.5 / h2)
            expected.append(np.average(pool, 0, np.exp(cost.min() - cost)))
        previous, h2 = h2, np.mean(expected, 0) / (1 if projection == "cosine" else ratings.shape[::-1])
        h2[0] = user_bandwidth2 or h2[0]
        if np.abs(h2 - previous).max() < 1e-6:
            break
    return h2


def fusion(ratings, neighbours=50, user_share=0.7, smoothing=0.7):
    predicted, offset = baseline(ratings, 5, 5), mean_offsets(ratings)
    users, items = (
        [{other: 1 - d2 / 2 for other, d2 in near.items()} for near in neighbourhoods(side, neighbours)]
        for side in (ratings, ratings.T)
    )
    shares = (user_share * (1 - smoothing), (1 - user_share) * (1 - smoothing), smoothing)
    for u, i in np.ndindex(ratings.shape):
        pools = (
            [(v, i, s) for v, s in users[u].items()],
            [(u, j, s) for j, s in items[i].items()],
            [(v, j, (su**-2 + si**-2) ** -0.5) for v, su in users[u].items() for j, si in items[i].items()],
        )
        means = []
        for share, pool in zip(shares, pools, strict=True):
            rated = np.array(
                [(ratings[v, j] - offset[v, j], s) for v, j, s in pool if not np.isnan(ratings[v, j])]
            )
            if len(rated) and share:
                means.append((np.average(rated[:, 0], weights=rated[:, 1]), share))
        if means:
            predicted[u, i] = offset[u, i] + np.average([m for m, _ in means], weights=[s for _, s in means])
    return clipped(predicted, ratings)


def best_of_each_row(similarity, keep):
    kept = np.zeros_like(similarity)
    for row, values in enumerate(similarity):
        others = nearest(values, [other for other in np.flatnonzero(values > 1e-12) if other != row], keep)
        kept[row, others] = values[others]
    return kept


def ease(ratings):
    rated = 1.0 * ~np.isnan(ratings)
    inverse = np.linalg.inv(rated.T @ rated + 300 * np.eye(ratings.shape[1]))
    return np.eye(len(inverse)) - inverse / np.diag(inverse)


def ranking_scores(ratings, predicted, ranker):
    """For a scale of 1 to 5, and fewer items than a ranker keeps links for."""
    rated = 1.0 * ~np.isnan(ratings)
    links = ease(ratings) if ranker == "ease" else best_of_each_row(cosines(rated.T), 100)
    return rated @ links / (1 + np.exp(-2.2 * (predicted - 3.5) / np.nanstd(ratings)))


def blend(ratings, fitted, user_neighbours, item_neighbours):
    start, rated = baseline(ratings, fitted["user_reg"], fitted["item_reg"]), 1.0 * ~np.isnan(ratings)
    residuals, damping = np.nan_to_num(ratings - start), 5 * np.nanvar(ratings)

    def shrunk_mean(weights, values, present):
        return weights @ values / (weights @ present + 5 * np.exp(np.log(weights[weights > 1e-300]).mean()))

    item_terms = {
        "taste": best_of_each_row(cosines(residuals.T, damping), item_neighbours) ** 2,
        "audience": best_of_each_row(cosines(rated.T), 100) ** 4,
        "ease": ease(ratings).T.round(15).clip(0),
    }
    terms = {name: shrunk_mean(weights, residuals.T, rated.T).T for name, weights in item_terms.items()}
    terms["peers"] = shrunk_mean(
        best_of_each_row(cosines(residuals, damping), user_neighbours) ** 2, residuals, rated
    )
    return clipped(start + sum(fitted[f"{name}_weight"] * term for name, term in terms.items()), ratings)
