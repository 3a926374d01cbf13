#!/usr/bin/env bash
# Installs the committed project into new environments, from a wheel and from a git URL, and runs the demo and a desk shift.
set -euo pipefail
checkout=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" -m build --outdir "$scratch/dist" "$checkout" > /dev/null
for source in "$scratch"/dist/*.whl "git+file://$checkout"; do
    "$1" -m venv --clear "$scratch/env"
    (
        cd "$scratch"
        env/bin/pip install --quiet --constraint "$checkout/constraints.txt" "$source"
        env/bin/workarena-pp demo
        rm -rf desk
        env/bin/workarena-pp run --agent oracle --task L3-desk-1 --no-screenshots --out desk
        grep -q '"status":"success"' desk/results.jsonl
        for name in tasks oracle knowledge_base; do
            if env/bin/python -c "import $name" 2> /dev/null; then
                echo "$name can be imported after installing $source" >&2
                exit 1
            fi
        done
    )
    echo "Works when installed from $source"
done
