"""Factors, clusters and Personality Diagnosis, stated again on dense matrices. NaN is an unrated cell."""

from hashlib import md5

import numpy as np

from tests.reference import baseline, clipped, nearest


def starting_vectors(users, items, count):
    seeds = np.array([[int(md5(f"i{item:03}".encode()).hexdigest()[:8], 16)] for item in range(items)])
    k = np.arange(1, count + 1)
    random = 0.35 * (seeds * (48271 * k * k + 16807 * k) % 2147483647 / 2147483647 - 0.5)
    return [np.tile([0.0] * count + [0, 1], (users, 1)), np.c_[random, np.ones(items), np.zeros(items)]]


def factors(ratings, count, sweeps, implicit_sides):
    x = (ratings - np.nanmean(ratings)) / np.nanstd(ratings)
    vectors = starting_vectors(*x.shape, count)
    variances, signs = [0 * each for each in vectors], [0 * each for each in vectors[::-1]]
    noise = 1
    for sweep in range(1, sweeps + 1):
        for side, cells in enumerate([x, x.T]):
            own, other, rated = vectors[side], vectors[1 - side], 1.0 * ~np.isnan(cells)
            fitted, scaled = np.arange(count + 2) != count + 1 - side, rated / np.sqrt(rated.sum(1))[:, None]
            implied = scaled @ signs[side]
            spread = (own - implied).var(0) + variances[side].mean(0)
            prior = noise / np.where(fitted & (sweep > 3), spread, 0.1)
            errors = np.nan_to_num(cells - own @ other.T)
            unsure, weight = rated @ variances[1 - side] * min(sweep / 3, 1), rated @ other**2
            gradient = fitted * (
                errors @ other - unsure * own - prior * (own - implied - (own - implied).mean(0))
            )
            direction = gradient / (prior + unsure + weight)
            curvature = ((rated * (direction @ other.T)) ** 2).sum(1) + ((prior + unsure) * direction**2).sum(
                1
            )
            expected = (errors**2).sum() + (own**2 * unsure + variances[side] * (weight + unsure)).sum()
            vectors[side] = own + ((gradient * direction).sum(1) / curvature)[:, None] * direction
            variances[side], noise = fitted * noise / (prior + unsure + weight), expected / rated.sum()
            if side in implicit_sides:
                signs[side] += implicit_move(scaled, vectors[side] - implied, signs[side])
    return np.nanmean(ratings) + np.nanstd(ratings) * vectors[0] @ vectors[1].T


def implicit_move(scaled, residuals, signs):
    gradient = scaled.T @ (residuals - residuals.mean(0)) - signs
    direction = gradient / ((scaled**2).sum(0)[:, None] + 1)
    curvature = ((scaled @ direction) ** 2).sum(0) + (direction**2).sum(0)
    return (gradient * direction).sum(0) / curvature.clip(1e-300) * direction


def centred(ratings):
    return ratings - np.nanmean(ratings, 1, keepdims=True)


def centroid(ratings, chosen):
    x = centred(ratings)[chosen]
    raters = (~np.isnan(x)).sum(0)
    return np.nansum(x, 0) / np.where(raters, raters, np.nan)


def cosine_on_own_items(ratings, user, other):
    own, slack = centred(ratings)[user], 1e-6 * np.nanvar(ratings)
    own, other = own[~np.isnan(own)], np.nan_to_num(other)[~np.isnan(own)]
    return own @ other / np.sqrt((own @ own + slack) * (other @ other + slack))


def nearest_clusters(ratings, members):
    clusters = sorted(set(members))
    for user in range(len(ratings)):
        cosines = {
            each: cosine_on_own_items(ratings, user, centroid(ratings, members == each)) for each in clusters
        }
        yield nearest(cosines, clusters, 1)[0]


def or_baseline(deviations, ratings):
    predicted = np.nanmean(ratings, 1, keepdims=True) + deviations
    return clipped(np.where(np.isnan(predicted), baseline(ratings, 5, 5), predicted), ratings)


def cbcf(ratings, members):
    users = np.arange(len(ratings))
    return or_baseline(
        [centroid(ratings, (members == members[user]) & (users != user)) for user in users], ratings
    )


def scbpcc(ratings, members, neighbours):
    rated = ~np.isnan(ratings)
    filled = np.where(rated, centred(ratings), [centroid(ratings, members == each) for each in members])
    weights, deviations = np.where(rated, 0.65, 0.35) * ~np.isnan(filled), []
    for user in range(len(ratings)):
        cosines = np.array([cosine_on_own_items(ratings, user, row) for row in weights * filled])
        others = [
            each for each in np.flatnonzero((rated & rated[user]).any(1) & (cosines > 1e-12)) if each != user
        ]
        near = nearest(cosines, others, neighbours)
        total = cosines[near] @ weights[near]
        deviations.append(
            cosines[near] @ np.nan_to_num(weights * filled)[near] / np.where(total, total, np.nan)
        )
    return or_baseline(deviations, ratings)


def diagnosis(ratings, noise):
    levels, predicted = np.unique(ratings[~np.isnan(ratings)]), baseline(ratings, 5, 5)
    scales = np.log(np.exp(-(((ratings[..., None] - levels) / noise) ** 2) / 2).sum(-1))
    for user, item in np.ndindex(ratings.shape):
        own = ~np.isnan(ratings[user])
        reported = -(((ratings[user] - ratings) / noise) ** 2) / 2 - scales
        log_chances = np.nan_to_num(reported[:, own], nan=-np.log(len(levels))).sum(1)
        if others := [each for each in np.flatnonzero(~np.isnan(ratings[:, item])) if each != user]:
            weights = np.exp(log_chances[others] - log_chances[others].max())
            predicted[user, item] = np.average(ratings[others, item], weights=weights)
    return predicted
