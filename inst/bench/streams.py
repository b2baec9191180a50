"""Peers for streams.R. Their generators keep no layout, so only vectors are timed."""

from harness import peers

n = peers.sizes["n"]
types = {"double": "float64", "float": "float32"}

if torch := peers.torch():
    fills = {"uniform": "uniform_", "normal": "normal_", "exponential": "exponential_"}
    for label, dtype in types.items():
        out = torch.empty(n, dtype=getattr(torch, dtype))
        for name, fill in fills.items():
            peers.measure(f"{name}, {label}, vector", "PyTorch", getattr(out, fill), n)

if cupy := peers.cupy():
    from cupy.cuda import curand

    generators = {
        "CuPy cuRAND MRG32k3a": curand.CURAND_RNG_PSEUDO_MRG32K3A,
        "CuPy cuRAND Philox": curand.CURAND_RNG_PSEUDO_PHILOX4_32_10,
    }
    out = cupy.empty(n, dtype="float64")
    for who, kind in generators.items():
        generator = curand.createGenerator(kind)
        for work, fill, parameters in [
            ("uniform, double", curand.generateUniformDouble, ()),
            ("normal, double", curand.generateNormalDouble, (0, 1)),
            ("uniform, float", curand.generateUniform, ()),
            ("normal, float", curand.generateNormal, (0, 1)),
        ]:
            peers.measure(
                f"{work}, vector", who, lambda: fill(generator, out.data.ptr, n, *parameters), n
            )
