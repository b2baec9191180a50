"""studies.R as an expert would write it in JAX, in double precision. Model-written.

STUDIES maps each name to a function of a key and an item, and the items.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax, random
from jax.scipy.stats import norm

jax.config.update("jax_enable_x64", True)
STUDIES = {}


def study(items):
    def register(task):
        STUDIES[task.__name__] = (task, jnp.asarray(items))
        return task
    return register


@study(np.arange(1000))
def logistic_power(key, _):
    n, k = 500, random.split(key, 5)
    X = jnp.stack([jnp.ones(n), random.bernoulli(k[0], 0.5, (n,)), random.normal(k[1], (n,)),
                   random.normal(k[2], (n,)), random.bernoulli(k[3], 0.4, (n,))], 1)
    y = random.bernoulli(k[4], jax.nn.sigmoid(X @ jnp.array([-0.5, 0.4, 0.6, -0.3, 0.2])))
    b = jnp.zeros(5)
    for _ in range(5):
        mu = jax.nn.sigmoid(X @ b)
        V = jnp.linalg.inv((X.T * (mu * (1 - mu))) @ X)
        b += V @ (X.T @ (y - mu))
    return 2 * norm.cdf(-abs(b[1]) / jnp.sqrt(V[1, 1])) < 0.05


@study(np.arange(2000))
def sandwich_coverage(key, _):
    n, (k1, k2) = 1000, random.split(key)
    X = jnp.c_[jnp.ones(n), random.normal(k1, (n, 10))]
    y = X.sum(1) + random.normal(k2, (n,)) * jnp.exp(0.5 * X[:, 1])
    bread = jnp.linalg.inv(X.T @ X)
    b = bread @ (X.T @ y)
    scores = X * (y - X @ b)[:, None]
    return abs(b[1] - 1) < 1.96 * jnp.sqrt((bread @ (scores.T @ scores) @ bread)[1, 1])


@study(np.arange(1000))
def bootstrap_coverage(key, _):
    k1, k2 = random.split(key)
    x = random.exponential(k1, (100,))
    stars = jnp.median(x[random.randint(k2, (1000, 100), 0, 100, jnp.int32)], 1)
    low, high = jnp.quantile(stars, jnp.array([0.025, 0.975]))
    return (low < np.log(2)) & (np.log(2) < high)


@study(np.arange(8))
def metropolis_chains(key, _):
    i = jnp.arange(1, 1001)
    X = jnp.stack([jnp.ones(1000), jnp.sin(i), jnp.cos(3 * i), norm.ppf((i - 0.5) / 1000), jnp.sin(7 * i)], 1)
    y = (i * 0.618034) % 1 < jax.nn.sigmoid(X @ jnp.array([-0.3, 0.8, -0.5, 0.4, 0]))

    def log_post(b):
        eta = X @ b
        return jnp.sum(y * eta - jnp.log1p(jnp.exp(eta))) - b @ b / 200

    def step(state, drawn):
        (b, here), (move, u) = state, drawn
        there = log_post(b + move)
        accept = jnp.log(u) < there - here
        b = jnp.where(accept, b + move, b)
        return (b, jnp.where(accept, there, here)), b[1]

    k1, k2 = random.split(key)
    drawn = 0.08 * random.normal(k1, (3000, 5)), random.uniform(k2, (3000,))
    return lax.scan(step, (jnp.zeros(5), log_post(jnp.zeros(5))), drawn)[1][500:].mean()


@study(np.linspace(0.5, 0.99, 200))
def particle_filter(key, phi):
    m, t = 1000, jnp.arange(1, 201)

    def step(h, now):
        y, (k1, k2) = now[0], random.split(now[1])
        h = phi * h + 0.3 * random.normal(k1, (m,))
        w = norm.pdf(y, 0, jnp.exp(h / 2))
        return random.choice(k2, h, (m,), p=w), jnp.log(w.mean())

    k1, k2 = random.split(key)
    y = jnp.sin(t * 1.7) * jnp.exp(jnp.cos(t / 9))
    return lax.scan(step, random.normal(k1, (m,)), (y, random.split(k2, 200)))[1].sum()


@study(np.arange(1000))
def parallel_analysis(key, _):
    return jnp.linalg.eigvalsh(jnp.corrcoef(random.normal(key, (30, 500))))[-1]


@study(np.arange(200))
def false_discoveries(key, _):
    m = 10000
    real = jnp.arange(m) < 1000
    p = 2 * norm.cdf(-abs(random.normal(key, (m,)) + 3 * real))
    order = jnp.argsort(p)
    called = lax.cummin(p[order] * m / jnp.arange(1, m + 1), reverse=True) < 0.05
    return (called & ~real[order]).sum() / jnp.maximum(1, called.sum())


@study(np.linspace(80, 120, 20))
def asian_option(key, strike):
    dt = 1 / 252
    moves = (0.03 - 0.2**2 / 2) * dt + 0.2 * dt**0.5 * random.normal(key, (10000, 252))
    return np.exp(-0.03) * jnp.maximum(100 * jnp.exp(moves.cumsum(1)).mean(1) - strike, 0).mean()


@study(np.arange(500))
def agent_epidemic(key, _):
    n = 5000

    def day(state, k):
        u = random.uniform(k, (2, n))
        risk = 1 - jnp.exp(-0.3 * (state == 1).sum() / n)
        return jnp.where((state == 0) & (u[0] < risk), 1, jnp.where((state == 1) & (u[1] < 0.1), 2, state)), None

    return (lax.scan(day, (jnp.arange(n) < 10) * 1.0, random.split(key, 100))[0] > 0).mean()


@study(np.arange(200))
def lasso_path(key, _):
    n, p, (k1, k2) = 200, 50, random.split(key)
    X = random.normal(k1, (p, n))
    X = (X - X.mean(1, keepdims=True)) / X.std(1, ddof=1, keepdims=True)
    lambdas = jnp.exp(jnp.linspace(0, -3, 20))

    def update(k, state):
        (b, r), j = state, k % p
        z = b[j] + X[j] @ r / (n - 1)
        new = jnp.sign(z) * jnp.maximum(abs(z) - lambdas[k // (10 * p)], 0)
        return b.at[j].set(new), r - X[j] * (new - b[j])

    start = jnp.zeros(p), X[:5].sum(0) + random.normal(k2, (n,))
    return (lax.fori_loop(0, 200 * p, update, start)[0] != 0).sum()
