"""Builds the Cython extensions. Everything else is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

DIRECTIVES = {
    "language_level": 3,
    "auto_pickle": False,
    "binding": False,
    "boundscheck": False,
    "cdivision": True,
    "infer_types": True,
    "wraparound": False,
}
FLAGS = ["-std=c++17", "-O2", "-g0", "-fno-strict-aliasing", "-Wno-sign-compare", "-Wno-unused-function"]
EXTRA_FLAGS = os.environ.get("GENET_FLAGS", "").split()  # `make checked` puts assertions and sanitizers here
JOBS = os.cpu_count() or 1

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        language="c++",
        include_dirs=["csrc"],
        depends=[str(header) for header in Path("csrc").glob("*.h")],
        extra_compile_args=FLAGS + EXTRA_FLAGS,
        extra_link_args=EXTRA_FLAGS,
    )
    for source in sorted(Path("fzn_genet").rglob("*.pyx"))
]

if __name__ == "__main__":
    setup(
        ext_modules=cythonize(extensions, build_dir="build", compiler_directives=DIRECTIVES, nthreads=JOBS),
        options={"build_ext": {"parallel": JOBS}},
    )
