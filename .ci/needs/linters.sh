# shellcheck shell=bash
# The programs behind lint-on-write's adapters that npm does not supply, and what test-gate's tests run.
need_debian gofmt:golang-go shellcheck:shellcheck shfmt:shfmt direnv:direnv make:make
# A rustfmt that rustup manages does not work in a scratch home.
need_debian /usr/bin/rustfmt:rustfmt

if ! command -v ruff >/dev/null; then
  ruff_prefix="${XDG_CACHE_HOME:-$HOME/.cache}/hooks-ci/ruff"
  [[ -x "$ruff_prefix/bin/ruff" ]] || micromamba create -y -q -p "$ruff_prefix" -c conda-forge ruff
  export PATH="$PATH:$ruff_prefix/bin"
fi
