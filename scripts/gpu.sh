#!/usr/bin/env bash
# On a GPU: the GPU tests, the speed table, and the full drnet and paired-vit recipes.
# A call stops within ten minutes. Call it again, with the same arguments, until it prints "All done".
set -euo pipefail
usage="usage: scripts/gpu.sh OUT I-RAVEN KIVA-CHALLENGE KIVA-OBJECTS"
out=${1:?$usage} raven=${2:?$usage} challenge=${3:?$usage} objects=${4:?$usage}
mkdir -p "$out"
python -c "import sys, torch; sys.exit(None if torch.cuda.is_available() else 'There is no GPU here.')"

# Runs a command unless its log shows that it has finished. Training saves when the time is up, and resumes.
piece() {
    local log="$out/$1" left=$((570 - SECONDS)) status=124
    shift
    [[ -e $log ]] && return
    ((left > 30)) && { timeout "$left" "$@" >"$log.partial" && status=0 || status=$?; }
    ((status == 124)) && { echo "Time is up. Call this again."; exit 0; }
    ((status == 0)) || { cat "$log.partial"; exit "$status"; }
    mv "$log.partial" "$log"
}

piece tests.txt python -m pytest -m gpu "$(dirname "$0")/../tests"
for recipe in drnet predrnet paired-vit paired-vit-sparse; do
    piece "speed-$recipe.json" analogyzoo speed "$recipe" --json
done
piece drnet.txt analogyzoo train drnet "benchmark.path=$raven" --out "$out/drnet" --resume
piece drnet-score.txt analogyzoo eval "$out/drnet" "i-raven=$raven" --out "$out/drnet.json"
piece paired-vit.txt analogyzoo train paired-vit "benchmark.path=$challenge" "benchmark.mix.0.objects=$objects" \
    --out "$out/paired-vit" --resume
piece paired-vit-score.txt analogyzoo eval "$out/paired-vit" "kiva-challenge=$challenge" --out "$out/paired-vit.json"
echo "All done. The results are in $out."
