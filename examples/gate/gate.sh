#!/bin/sh
# gate.sh CERT WEIGHTS [options]: a step for any CI system. It passes only if the stored certificate
# proves that these very weights are globally exponentially stable. The options, with their
# defaults, describe the network; neither file can add to them.
set -u
certificate=${1:?usage: gate.sh CERT WEIGHTS [options]}
weights=${2:?usage: gate.sh CERT WEIGHTS [options]}
shift 2

gammacert verify --require globally-exponentially-stable "$@" --weights="$weights" -- "$certificate"
status=$?
if [ "$status" -ne 0 ]; then
    echo "The gate is closed. If the weights have changed, renew the certificate and commit it:" >&2
    echo "  gammacert certify $weights $* -o $certificate" >&2
fi
exit "$status"
