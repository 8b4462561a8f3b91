#!/usr/bin/env bash
# Installed as /usr/local/bin/rig. `rig doctor` and `rig flash` need the parts that the service
# holds, so it is paused for them, and they run as its user, with its settings.
set -euo pipefail

RIG=/opt/storeyteller/current/bin/rig
DATA=/var/lib/storeyteller

[[ ${1:-} == doctor || ${1:-} == flash ]] || exec "$RIG" "$@"
[[ $(id -u) == 0 ]] || exec sudo "$0" "$@"

# A service that keeps failing is "activating", and would take the parts at each try.
if [[ $(systemctl is-active storeyteller) == activ* ]]; then
    echo "Pausing the rig. A game in progress carries on afterwards." >&2
    trap 'systemctl --no-block start storeyteller' EXIT
    systemctl stop storeyteller
fi
runuser -u storeyteller -- env --chdir="$DATA" STATE_DIRECTORY="$DATA" "$RIG" "$@"
