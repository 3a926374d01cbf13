#!/bin/sh
# Runs a command that starts Ray so that it reaches no other host: tests/ray_sandbox.sh COMMAND [ARGUMENT...]
set -eu

# Ray's sockets need a short path.
scratch=$(mktemp -d /tmp/ray.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

# Without this file Ray asks cloud metadata addresses where it is, even with usage statistics off.
echo 'provider: {type: local}' > "$scratch/ray_bootstrap_config.yaml"

# Playwright looks for its browsers under HOME.
case $(uname) in
    Darwin) cache=$HOME/Library/Caches ;;
    *) cache=${XDG_CACHE_HOME:-$HOME/.cache} ;;
esac
export PLAYWRIGHT_BROWSERS_PATH="${PLAYWRIGHT_BROWSERS_PATH:-$cache/ms-playwright}"
export HOME="$scratch" RAY_TMPDIR="$scratch" RAY_USAGE_STATS_ENABLED=0 RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0
unset RAY_ADDRESS

# In a process namespace of its own, whatever the command leaves running ends with it.
isolate="unshare --map-root-user --net --pid --fork --kill-child --mount-proc"
if $isolate ip link set lo up 2>/dev/null; then
    $isolate sh -c 'ip link set lo up && "$@"' sh "$@"
else
    echo "No network namespace can be made here; only Ray's settings keep it on loopback." >&2
    "$@"
fi
