# shellcheck shell=bash
need_debian direnv:direnv zsh:zsh

# Debian's direnv and a current one differ in their exit codes and in the format of their watch list.
[[ -x "$HOME/.cache/hooks-ci/direnv/bin/direnv" ]] ||
  micromamba create -y -q -p "$HOME/.cache/hooks-ci/direnv" -c conda-forge direnv
