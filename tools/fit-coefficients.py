"""Prints the coefficients used in inst/kernels/log_gamma.cl, dist_norm.cl and central_tail.cl.

Needs mpmath and sympy. Coefficients come highest power first, as the kernels hold them.
"""

import mpmath as mp
import sympy

mp.mp.dps = 60


def show(name, coefficients):
    print(name, "= {" + ", ".join(repr(float(c)) for c in coefficients) + "}")


def fit(name, f, points, top, bottom):
    """Fits f by a rational function, exact at 0, by reweighted least squares of relative error."""
    at_zero = f(mp.mpf(0))
    values = [f(x) for x in points]
    q = [1]
    for _ in range(8):
        rows, targets = [], []
        for x, y in zip(points, values):
            weight = 1 / (y * mp.polyval(q, x))
            rows.append([weight * x**k for k in range(top, 0, -1)] +
                        [-weight * y * x**k for k in range(bottom, 0, -1)])
            targets.append(weight * (y - at_zero))
        solution = list(mp.qr_solve(mp.matrix(rows), mp.matrix(targets))[0])
        p, q = solution[:top] + [at_zero], solution[top:] + [1]
    error = max(abs(mp.polyval(p, x) / mp.polyval(q, x) / y - 1) for x, y in zip(points, values))
    print("//", name, "relative error", mp.nstr(error, 2))
    show("top", p)
    show("bottom", q)


def nodes(low, high, n=80):
    return [low + (high - low) * (1 - mp.cospi((k + 0.5) / n)) / 2 for k in range(n)]


def upper_quantile(log_p):
    return mp.findroot(lambda z: mp.log(mp.ncdf(-z)) - log_p, mp.sqrt(-2 * log_p))


def central_quantile(r):
    q = mp.sqrt(mp.mpf("0.180625") - r)
    return mp.sqrt(2) * mp.erfinv(2 * q) / q


def central_series(order):
    """Taylor coefficients of w / u, where u du/dw = w (1 + g u - e u^2)."""
    w, g, e = sympy.symbols("w g e")
    u = sympy.Poly(w, w)
    for k in range(2, order + 2):
        u -= (u * u.diff(w) - (1 + u * g - u * u * e) * w).nth(k) / (k + 1) * w**k
    c = [1]
    for k in range(1, order + 1):
        c.append(sympy.expand(-sum(u.nth(j + 1) * c[k - j] for j in range(1, k + 1))))
        print(f"c{k} =", c[k])


fit("(1 / gamma(1 + z) - 1) / z", lambda z: (mp.rgamma(1 + z) - 1) / z if z else +mp.euler,
    nodes(-0.5, 0.5), 7, 7)
fit("scaled normal tail", lambda z: mp.ncdf(-z) * mp.exp(z * z / 2),
    [4 * t / (1 - t) for t in nodes(0, 0.997)], 9, 10)
fit("central normal quantile", central_quantile, nodes(0, 0.180625), 7, 7)
fit("normal quantile in the tail", lambda r: upper_quantile(-(r + mp.mpf("1.6"))**2),
    [mp.exp(t) - 1.6 for t in nodes(mp.log(1.6), mp.log(28))], 10, 9)
central_series(8)
