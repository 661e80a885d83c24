#!/bin/sh
# Runs the reference study into a folder: sh reports/reproduce.sh [FOLDER]
set -eu
folder=${1:-reference-run}
cue-ablate run "$(dirname "$0")/study.toml" --out "$folder"
cue-ablate analyze confounds "$folder"
cue-ablate report "$folder" --export "$folder/report.md" --export "$folder/figure.svg" >/dev/null
