#!/bin/sh
# Runs a command where only loopback is reachable, so that no engine can contact a real registry.
export CHECKPOINT_DISABLE=1
unset NODE_EXTRA_CA_CERTS HTTP_PROXY HTTPS_PROXY http_proxy https_proxy
if command -v ip >/dev/null && unshare --map-root-user --net true 2>/dev/null; then
  exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
fi
echo "No network namespace can be made here (it needs Linux, unshare and ip). Going on without one." >&2
exec "$@"
