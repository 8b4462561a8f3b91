#!/usr/bin/env bash
# Publishes storeyteller.local beside the Pi's own name. It ends when the address changes, as it
# does between home Wi-Fi and the hotspot, and systemd starts it again.
set -euo pipefail

address() { hostname -I | cut -d ' ' -f 1; }

until published=$(address) && [[ $published ]]; do sleep 5; done
avahi-publish --address --no-reverse storeyteller.local "$published" &
publisher=$!
trap 'kill "$publisher" 2>/dev/null || true' EXIT
while [[ $(address) == "$published" ]] && kill -0 "$publisher" 2>/dev/null; do sleep 5; done
